-- Neovim 0.11 or later. Copy to ~/.config/nvim/lsp/, and put vim.lsp.enable('guardlint') in init.lua.
return {
  cmd = { 'guardlint', 'lsp' },
  filetypes = {
    'astro', 'bash', 'cs', 'dockerfile', 'go', 'hcl', 'html', 'htmldjango', 'java', 'javascript',
    'javascriptreact', 'json', 'jsonc', 'just', 'kotlin', 'make', 'markdown', 'php', 'python',
    'ruby', 'rust', 'sh', 'sql', 'svelte', 'terraform', 'terraform-vars', 'toml', 'typescript',
    'typescriptreact', 'vue', 'yaml', 'zsh',
  },
  root_markers = { 'guardlint.toml', '.git' },
  init_options = {
    -- Projects in these folders may load their plugins, which is to run their code.
    trustedFolders = {},
  },
  before_init = function(params)
    -- Neovim 0.11 cannot be told to pull again after a lesson has changed, so let the server push.
    params.capabilities.textDocument.diagnostic = nil
  end,
}
