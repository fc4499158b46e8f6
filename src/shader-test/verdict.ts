/** The two errors that end a test early. Anything else that is thrown is an internal error, and fails the test. */

/** The test fails, or is malformed. */
export class Failure extends Error {
  override readonly name = 'Failure';
}

/** The test is skipped. The message names what is missing. */
export class Unsupported extends Error {
  override readonly name = 'Unsupported';
}
