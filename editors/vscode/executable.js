// Find the guardlint to run. What lies inside an untrusted workspace is that workspace's code.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

function findExecutable({ configured, folders, trusted }) {
  const allowed = (file) => trusted || !folders.some((folder) => isInside(file, folder));
  return candidates(configured, folders).find((file) => isExecutable(file) && allowed(file));
}

function candidates(configured, folders) {
  const onPath = (name) =>
    [...(process.env.PATH ?? "").split(path.delimiter), path.join(os.homedir(), ".local/bin")]
      .filter((folder) => path.isAbsolute(folder))
      .map((folder) => path.join(folder, name));
  const inFolders = (name) => folders.map((folder) => path.join(folder, name));

  const named = configured.replace(/^~(?=\/)/, os.homedir()).replace("${workspaceFolder}/", "./");
  if (path.isAbsolute(named)) return [named];
  if (named) return named.includes("/") ? inFolders(named) : onPath(named);
  return [
    ...inFolders(".venv/bin/guardlint"),
    ...inFolders("venv/bin/guardlint"),
    ...onPath("guardlint"),
  ];
}

function isExecutable(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

// A link in the workspace is the workspace's choice, and so is a link from outside into it.
function isInside(file, folder) {
  const tops = fs.existsSync(folder) ? [folder, fs.realpathSync(folder)] : [folder];
  return [file, fs.realpathSync(file)].some((each) =>
    tops.some((top) => each.startsWith(path.join(top, path.sep))),
  );
}

module.exports = { findExecutable };
