/** A Node program as an image. It runs as `node /app/main.js`, as a user other than root. */
export interface Image {
  /** With its tag, as pods name it: `kranix/hello:v1`. */
  name: string;
  /** The one file, an ES module, that becomes /app/main.js when the image is built without Docker. */
  script: string;
  env?: Record<string, string>;
  /** The arguments that make `docker build`, run in the repository's root, produce the same. */
  dockerBuildArgs: string[];
}
