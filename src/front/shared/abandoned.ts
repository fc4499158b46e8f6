/** Thrown after an error has been reported. A front end catches it and goes on with the next statement. */
export const ABANDONED = Symbol('abandoned');
