"""A module or package for each language, which lists what it defines in `LANGUAGES`."""

# The names, aliases, suffixes, file names and interpreters for which a module is imported. A module
# needs no line here: without one it is imported whenever no line fits, which only costs time.
# One that has `paths` cannot have a line. The conformance test keeps the lines true.
KEYS = {
    "csharp": "csharp c# cs .cs .csx",
    "go": "go golang .go",
    "javascript": "javascript js jsx mjs cjs node .js .jsx .mjs .cjs"
    " typescript ts tsx mts cts .ts .tsx .mts .cts",
    "json": "json jsonc .json .jsonc",
    "just": "just justfile .just .justfile Justfile JUSTFILE",
    "jvm": "java .java kotlin kt kts .kt .kts",
    "make": "make makefile .mk Makefile GNUmakefile",
    "markdown": "markdown md mdx .md .markdown .mdx",
    "markup": "vue .vue svelte .svelte astro .astro html htm .html .htm",
    "notebook": "notebook ipynb jupyter .ipynb",
    "php": "php .php .phtml",
    "python": "python py python3 pyi .py .pyi .pyw",
    "ruby": "ruby rb .rb .rake .gemspec .ru .jbuilder"
    " Gemfile Rakefile Guardfile Vagrantfile Fastfile Podfile",
    "rust": "rust rs .rs",
    "sql": "sql postgresql postgres mysql sqlite pgsql plpgsql .sql .pgsql .psql",
    "terraform": "terraform tf hcl opentofu .tf .tfvars .tofu .hcl",
    "toml": "toml .toml Pipfile",
    "yaml": "yaml yml .yaml .yml",
}
