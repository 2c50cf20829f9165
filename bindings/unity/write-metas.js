// Writes the .meta file of everything in a Unity package. Unity ignores an installed package's files that have none.
// Usage: node write-metas.js FOLDER
import { createHash } from "node:crypto";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";

/** For each folder of Plugins: Unity's name for its platform, its system and its processor. */
const PLATFORMS = new Map([
  ["linux-x64", ["Linux64", "Linux", "x86_64"]],
  ["win-x64", ["Win64", "Windows", "x86_64"]],
  ["osx-x64", ["OSXUniversal", "OSX", "x86_64"]],
  ["osx-arm64", ["OSXUniversal", "OSX", "ARM64"]],
]);
const IMPORTERS = new Map([
  [".cs", "MonoImporter"],
  [".asmdef", "AssemblyDefinitionImporter"],
  [".json", "PackageManifestImporter"],
]);

/** The settings that give a native library to one platform's editor and player. @param {string[]} platform */
const plugin = ([name, system, processor]) => `PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: ${processor}
        DefaultValueInitialized: true
        OS: ${system}
  - first:
      Standalone: ${name}
    second:
      enabled: 1
      settings:
        CPU: ${processor}
`;

const root = process.argv[2];
for (const entry of readdirSync(root, { recursive: true, encoding: "utf8" })) {
  const path = entry.replaceAll("\\", "/");
  if (path.startsWith("Samples~")) continue;
  const [isFolder, platform] = [statSync(join(root, path)).isDirectory(), PLATFORMS.get(path.split("/")[1])];
  const usual = `${(!isFolder && IMPORTERS.get(extname(path))) || "DefaultImporter"}:\n  externalObjects: {}\n`;
  const importer = isFolder ? `folderAsset: yes\n${usual}` : platform ? plugin(platform) : usual;
  // A project refers to an asset by its id, so that must be the same in every release.
  const id = createHash("md5").update(`com.holdthreat.combat/${path}`).digest("hex");
  writeFileSync(join(root, `${path}.meta`), `fileFormatVersion: 2\nguid: ${id}\n${importer}`);
}
