// Start `guardlint lsp` for the window, and again when its executable or the trust in it changes.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { findExecutable } = require("./executable");

// What the server writes in place of a suppression's reason.
const REASON_TO_WRITE = "TODO: say why this is right here";

let client;
let log;
let restarts = Promise.resolve();

function activate(context) {
  log = vscode.window.createOutputChannel("guardlint", { log: true });
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("guardlint.restart", restart),
    vscode.commands.registerCommand("guardlint.suppress", suppress),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("guardlint")) restart();
    }),
  );
  return restart();
}

async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

function restart() {
  restarts = restarts
    .then(deactivate)
    .then(start)
    .catch((error) => log.error(error));
  return restarts;
}

async function start() {
  const trusted = vscode.workspace.isTrusted;
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const configured = vscode.workspace.getConfiguration("guardlint").get("path");
  const command = findExecutable({ configured, folders, trusted });
  if (!command) return sayNotFound(configured, trusted);
  log.info(`Starting ${command}`);
  client = new LanguageClient(
    "guardlint",
    "guardlint",
    // A version manager's shim obeys the files in the folder that it starts in.
    { command, args: ["lsp"], options: trusted ? {} : { cwd: __dirname } },
    {
      // A `text` rule can apply to any file.
      documentSelector: [{ scheme: "file" }],
      initializationOptions: { trustedFolders: trusted ? folders : [] },
      outputChannel: log,
      middleware: { provideCodeActions, executeCommand },
    },
  );
  await client.start();
}

function sayNotFound(configured, trusted) {
  const cause = configured ? `"${configured}" cannot be run` : "it was not found";
  const caution = trusted ? "" : " In Restricted Mode, one inside the workspace is not used.";
  vscode.window
    .showWarningMessage(
      `guardlint is not checking anything: ${cause}.${caution} Install it, or set guardlint.path.`,
      "Open the setting",
    )
    .then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "guardlint.path");
    });
}

// The protocol has no way to ask for text, so the reason for a suppression is asked for here.
async function provideCodeActions(document, range, context, token, next) {
  const actions = await next(document, range, context, token);
  for (const action of actions ?? []) {
    if (action.title.startsWith("Suppress ")) {
      const [edit] = action.edit.get(document.uri);
      action.command = { title: "", command: "guardlint.suppress", arguments: [document, edit] };
      action.edit = undefined;
    }
  }
  return actions;
}

async function suppress(document, edit) {
  const version = document.version;
  const reason = await vscode.window.showInputBox({
    prompt: "Why is this right here?",
    validateInput: (text) => (/\w/.test(text) ? undefined : "A suppression needs a reason."),
  });
  if (!reason || document.version !== version) return;
  const change = new vscode.WorkspaceEdit();
  const text = edit.newText.replace(REASON_TO_WRITE, () => reason);
  change.replace(document.uri, edit.range, text);
  await vscode.workspace.applyEdit(change);
}

function executeCommand(command, args, next) {
  const restricted = command === "guardlint.trust" && !vscode.workspace.isTrusted;
  return restricted ? vscode.commands.executeCommand("workbench.trust.manage") : next(command, args);
}

module.exports = { activate, deactivate };
