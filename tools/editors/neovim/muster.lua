-- Copy this file to ~/.config/nvim/plugin/. It needs Neovim 0.8 or later.
vim.filetype.add({ extension = { muster = "muster" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "muster",
  callback = function()
    vim.bo.commentstring = "-- %s"
    vim.bo.expandtab = true
    vim.bo.shiftwidth = 2
    vim.lsp.start({ name = "muster", cmd = { "muster", "lsp" }, root_dir = vim.fn.getcwd() })
  end,
})
