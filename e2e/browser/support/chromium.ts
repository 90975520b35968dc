import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The terminal is then drawn in the DOM, where tests can read it. */
export const WITHOUT_WEBGL = ["--disable-gpu", "--disable-3d-apis"];
export const SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

/** Launch options for the Chromium on PATH. */
export function chromium(...args: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error("No Chromium is on PATH; run make setup.");
  return { executablePath, args };
}
