// Finds what an audience should not read: the folders of absolute paths, the user's name and session ids.

export interface PrivateWords {
  home: string;
  user: string;
  sessionIds: string[];
}

/** Hiding these would blot out ordinary words, such as a message's role, and they name nobody. */
const COMMON_USERS = /^(?:.{0,2}|root|user|node|admin|app|test|demo|dev)$/i;
/** A shorter session id would match ordinary data. A longer one is known by its start, since a preview may cut it. */
const ID_START = 8;

const SLASH = String.raw`(?:\\{0,4}/|\\{1,4})`;
const LETTER = String.raw`[^\s/\\"'\x60<>|:,;]`;
const NAME = `${LETTER}{1,255}`;
/** A folder's name may hold spaces, as long as a slash follows. */
const FOLDER = String.raw`${NAME}(?:(?: [A-Z(]${LETTER}{0,40}){1,3}| (?!-)${NAME})?`;
/** A path that was cut short may end in the middle of a folder's name. */
const FOLDERS = `(?:${SLASH}${FOLDER}(?=${SLASH}${LETTER})){0,64}(?:${SLASH}${LETTER}{0,255}…)?`;
const ROOTS =
  'home|Users|root|tmp|var|usr|opt|etc|private|mnt|media|srv|Volumes|Applications|Library|nix|snap|work|workspaces?';
const BEGINS = String.raw`(?:(?<![\w./\\~…:}#*-])|(?<=file://|\\[nt]|\w:(?!\\?/\\?/)))`;

const literal = (text: string) =>
  text.replace(/[^\w\s]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A URL's path and a JSON Pointer look like a file's, so a path counts if it starts in a usual place or ends in a file's name. */
export function privatePattern({ home, user, sessionIds }: PrivateWords): RegExp {
  const homeFolders = home.split(/[/\\]/);
  const starts = [
    ...(homeFolders.some(Boolean) ? [`${homeFolders.map(literal).join(SLASH)}(?![\\w-])`] : []),
    String.raw`/?[A-Za-z]:(?=${SLASH}${LETTER})`,
    String.raw`\\{2,4}[\w.-]{2,255}(?=\\{1,2}\w)`,
    String.raw`\\?/(?:${ROOTS})(?=\\?/)`,
    String.raw`\\?/${NAME}(?=(?:\\?/${NAME}){1,64}\.[A-Za-z]{1,5}\b)`,
  ];
  const ids = sessionIds.filter((id) => id.length >= ID_START && !id.includes('{{'));
  return new RegExp(
    [
      ...ids.map((id) => `${literal(id)}|${literal(id.slice(0, ID_START))}[^\\s"&]*`),
      String.raw`(?<=[Mm]cp-[Ss]ession-[Ii]d: ?|[?&]session_?[Ii]d=)[^\s&"\\]+`,
      `${BEGINS}(?:${starts.join('|')})${FOLDERS}`,
      ...(COMMON_USERS.test(user) ? [] : [`(?<![A-Za-z])${literal(user)}(?![A-Za-z])`]),
    ].join('|'),
    'g',
  );
}

export const conceal = (text: string, pattern: RegExp): string => text.replace(pattern, '…');
