/** The two ways in which a test ends early. Anything else that is thrown is an internal error, and a failure. */

/** The test does not hold, or makes no sense. */
export class Failure extends Error {
  override readonly name = 'Failure';
}

/** The test is skipped. The message names what is missing. */
export class Unsupported extends Error {
  override readonly name = 'Unsupported';
}
