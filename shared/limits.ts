const MB = 1024 * 1024;

/** Every bound on input. Each is set above what real servers and files bring. */
export const limits = {
  messageBytes: 256 * MB,
  headerBytes: MB,
  /** Levels of a value that is edited or compared. Deeper values are still recorded and shown as text. */
  nesting: 512,
  listPages: 10_000,
  /** Servers that the window has connected at once. */
  connections: 250,
  /** Messages that wait for a server to take them. */
  waitingMessages: 100_000,
  inputRounds: 100,
  openQuestions: 100,
  redirects: 10,
  copiedRows: 1000,
  /** Steps of an exported sequence diagram. */
  diagramSteps: 10_000,
  repeatCount: 1_000_000,
  /** Over HTTP each call in flight takes a socket, and a process is commonly allowed 1,024 descriptors. */
  repeatConcurrency: 500,
  repeatErrorKinds: 20,
  statsLines: 200,
  /** Masked values that a report lists, and as many doubtful ones. */
  reportedValues: 500,
  /** A host's configuration file, or an env file. */
  configBytes: 64 * MB,
  configServers: 1000,
  fixtureBytes: 2000 * MB,
  fixtureExchanges: 2_000_000,
  /** Characters of one payload that the window is given at a time. */
  shownChars: 2 * MB,
} as const;
