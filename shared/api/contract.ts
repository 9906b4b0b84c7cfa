export interface ContractApi {}
