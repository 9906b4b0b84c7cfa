export interface ExportApi {}
