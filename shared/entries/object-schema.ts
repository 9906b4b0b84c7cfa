import { objectText } from '../json/edit';

/** As text, because an object would move the properties whose names are numbers to the front. */
export const objectSchema = (properties: Map<string, string>, required: Set<string>): string =>
  objectText({
    type: '"object"',
    properties: objectText([...properties]),
    required: JSON.stringify([...required]),
  });
