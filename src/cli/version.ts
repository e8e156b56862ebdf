/** From package.json, by the build. */
declare const HINTCHECK_VERSION: string;

export const VERSION = HINTCHECK_VERSION;
