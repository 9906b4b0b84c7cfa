import { Autocomplete } from '@base-ui/react/autocomplete';

/** A row of an `Autocomplete.List`. Base UI leaves out `aria-selected`, by which a screen reader follows the highlight. */
export const Option = (props: Autocomplete.Item.Props) => (
  <Autocomplete.Item render={(row, { highlighted }) => <div {...row} aria-selected={highlighted} />} {...props} />
);
