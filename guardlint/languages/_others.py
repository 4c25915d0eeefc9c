"""The suffixes of source files, so that a run can say which it has no language for.

A registered language wins over this list, so adding a language needs no change here.
"""

SOURCE_SUFFIXES = """
    .abap .ada .adb .ads .agda .ahk .apex .applescript .ascx .asm .asp .aspx .astro .awk .bas .bat
    .bicep .bzl .c .c++ .cairo .cbl .cc .cfc .cfm .cjsx .cl .clj .cljc .cljs .cls .cmake .cmd .cob
    .coffee .cpp .cppm .cr .cs .cshtml .csh .csx .cu .cue .cuh .cxx .d .dart .dhall .dpr .edn .eex
    .ejs .el .elm .erb .erl .ex .exs .f .f03 .f08 .f77 .f90 .f95 .fish .fnl .for .fs .fsi .fsx .gd
    .gjs .gleam .glsl .gql .gradle .graphql .groovy .gts .gvy .h .h++ .ha .hack .haml .hbs .hcl .heex
    .hh .hlsl .hpp .hrl .hs .htm .html .hx .hxx .idr .inl .ino .ipynb .j2 .janet .jinja .jl .jsonnet
    .jsp .ksh .lean .lhs .libsonnet .liquid .lisp .lsp .lua .luau .m .marko .metal .mjsx .ml .mli
    .mm .mojo .move .nim .nix .njk .nu .odin .pas .php .phtml .pl .pls .pm .pony .pp .prisma .proto
    .ps1 .psm1 .pug .purs .pxd .pyx .qml .r .rake .raku .razor .rb .re .rego .res .rhtml .rkt .rmd .roc
    .rs .s .sas .sbt .sc .scala .scm .slim .sml .sol .star .sv .svelte .svh .swift .tcl .templ .tf
    .thrift .trigger .twig .v .vala .vb .vba .vbs .vhd .vhdl .vim .vue .vy .wat .wgsl .xsl .xslt
    .zig .zsh
"""
