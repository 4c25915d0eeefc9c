"""Rust: paths, `use` trees, macros' arguments, and tests that lie in the source."""

import subprocess
import sys

import pytest

from harness import lesson
from marked import fixed_code, fixing, marked
from tables import table

SLEEP = "std::thread::sleep(...)"
UNWRAP = "$X.unwrap()"
PUSH = {"languages": ["bash"], "match": "git push --force ..."}
STAR = {"languages": ["sql"], "match": "SELECT * FROM $T"}

CASES = [
    ("match $X { ..., _ => $Y }", "fn f() {\n+match a { A => 1, _ => 2, }\nmatch a { A => 1 }\n}"),
    (SLEEP, "use std::thread::{self, sleep as nap};\nfn f() {\n+nap(d);\n+thread::sleep(d);\n}"),
    (SLEEP, "use std::{io, thread::{sleep, spawn}};\nfn f() {\n+sleep(d);\nspawn(d);\n}"),
    (SLEEP, "use std::{thread::{self as th}};\nfn f() {\n+th::sleep(d);\n}"),
    (SLEEP, "use std::thread::*;\nfn f() {\n+sleep(d);\n+::std::thread::sleep(d)\n}"),
    (SLEEP, "use std::thread as th;\nuse th::sleep;\nfn f() {\n+sleep(d);\n}"),
    (SLEEP, "extern crate std as s;\nfn f() {\n+s::thread::sleep(d);\n}"),
    (SLEEP, "use std::thread;\nuse tokio::time::sleep;\nfn f() { sleep(d); }"),
    (SLEEP, "use std::thread::sleep;\nfn f(sleep: F) { sleep(d); }\nfn g() { a.sleep(d); }"),
    (SLEEP, "use std::thread::sleep;\nfn f() {\n+sleep(d);\nlet sleep = g();\nsleep(d);\n}"),
    (SLEEP, "fn f() {\nuse std::thread::sleep;\n+sleep(d);\n}\nfn g() { sleep(d); }"),
    (SLEEP, "fn f() {\nlet nap = std::thread::sleep;\n+nap(d);\n}"),
    (
        "thread::sleep(...)",
        "use std::thread::sleep;\nfn f() {\n+sleep(d);\n+std::thread::sleep(d);\n}",
    ),
    ("HashMap::new()", "fn f() {\n+std::collections::HashMap::<A, B>::new();\nMap::new();\n}"),
    (
        "$X.spawn(...)",
        "use tokio::spawn;\nfn f() {\nspawn(a);\ntokio::spawn(a);\n+pool.spawn(a);\n}",
    ),
    ("$X.collect()", "fn f() {\n+a.collect::<Vec<_>>();\n}"),
    ("a().b()", "fn f() {\n+a()?.b();\n+(a() as T).b();\n}"),
    ("$X.lock().await", "async fn f() {\n+a.lock().await;\na.lock();\n}"),
    ("$X?", "fn f() {\n+a()?;\na();\n}"),
    ("a. ... .c()", "fn f() {\n+a.b(1)?.d.c();\nb.c();\n}"),
    (
        'f("a\\n", 1000)',
        'fn g() {\n+f("a\\x0a", 1_000u64);\n+f(&"a\\n", 0x3e8);\nf(r"a\\n", 1000);\n}',
    ),
    ('f("a")', 'const K: &str = r#"a"#;\nfn g() {\n+f(K);\nlet mut m = "a";\nf(m);\n}'),
    ("f(format!(...))", 'fn g() {\nlet q = format!("{a}");\n+f(&q);\nf(format(a));\n}'),
    (UNWRAP, 'fn f() {\n+println!("{}", a().unwrap());\n+vec![a.unwrap(); 3];\n"a.unwrap()";\n}'),
    (UNWRAP, 'fn f() {\n+assert!(vec![format!("{x}", x = a.unwrap())].is_empty());\n}'),
    (UNWRAP, 'fn f() {\n+info!(target: "a", b = %c.unwrap(), ?d, "e");\n}'),
    (UNWRAP, 'fn f() {\n+json!({"a": [b.unwrap()], "c": null});\n}'),
    (UNWRAP, "fn f() { select! {\n+a = b.unwrap() => { c }\n_ = d() => {\n+e.unwrap() }\n} }"),
    (UNWRAP, "fn f() {\n+matches!(a.unwrap(), Some(ref b) if b > 1);\n}"),
    (UNWRAP, "lazy_static! {\n+static ref A: B = c().unwrap();\n}"),
    (UNWRAP, "macro_rules! m { ($($a:expr),*) => {\n+$( $a.unwrap(); )*\n} }"),
    (UNWRAP, "fn f() {\n+html! { <a href={b.unwrap()}>text</a> }\n}"),
    (UNWRAP, "fn f() {\nm!(/* a.unwrap() */ b);\n}\n/// a.unwrap()\nfn g() {}"),
    (SLEEP, "use std::thread::sleep as nap;\nfn f() {\n+dbg!(nap(d));\n}"),
    ("println!(...)", 'fn f() {\n+println!();\n+std::println!["a"];\nprintln("a");\n}'),
    ("log::info!(...)", 'use log::info as note;\nfn f() {\n+note!("a");\n}'),
    ("assert!($A == $B)", "fn f() {\n+assert!(a == b);\nassert!(a != b);\n}"),
    (
        "use std::thread;",
        "+use std::{io, thread::sleep};\n+pub use std::thread as t;\nuse a::{std::thread};",
    ),
    ("use a::{b, c};", "+use a::{c, d, b};\nuse a::b;\nuse e::{b, c};"),
    ("use $M::*;", "+use a::*;\n+use b::{c, *};\nuse a::b;"),
    ("unsafe { ... }", "fn f() {\n+let a = unsafe { g() };\n+unsafe { g(); }\n}\nunsafe fn h() {}"),
    ("#[ignore]", '+#[ignore]\nfn a() {}\n+#[ignore = "slow"]\nfn b() {}\n#[test]\nfn c() {}'),
    ("#[allow(..., dead_code, ...)]", "+#![allow(a, dead_code)]\n#[allow(a)]\nstruct A;"),
    ("#[test] fn $F() { ... }", "+#[a] #[test] pub async fn a() {}\nfn b() {}"),
    (
        "async fn $F(...) { ... }",
        "impl A {\n+pub async fn a<T>(&self, b: T) -> C { d }\nfn e() {}\n}",
    ),
    ("impl Drop for $T { ... }", "+impl<T> Drop for A<T> { fn drop(&mut self) {} }\nimpl A {}"),
    ("struct $S { ... }", "+pub struct A { a: u8 }\n+struct B;\nenum C {}"),
    ("let _ = $X;", "fn f() {\n+let _ = g();\n+let _: A = g();\nlet a = g();\n}"),
    ("Err(_) => {}", "fn f() { match a {\nOk(_) => {}\n+Err(_) => {},\nErr(e) => {}\n} }"),
    (
        "match $X { ... Err($E) => $Y, ... }",
        "fn f() {\n+match a { Ok(b) => 1, Err(_) => { 2 } }\n}",
    ),
    ("if let Ok($V) = $X { ... }", "fn f() {\n+if let Ok(a) = b { c } else { d }\n}"),
    ("Config { verify: false }", "fn f() {\n+Config { a, verify: false, ..b };\nConfig { a };\n}"),
    ("Arc<Mutex<$T>>", "struct A {\n+a: Arc<std::sync::Mutex<u8>>,\nb: Arc<u8>,\n}"),
    ("g()", "fn f(\n#[a]\n#[b(1)]\nc: u8,\n) {\n+g();\n}"),
    ("$X as u8", "fn f() {\n+a as u8;\na as u16;\n}"),
    ("f(|$A| g($A))", "fn h() {\n+f(move |a: u8| { g(a) });\nf(|a| g(b));\n}"),
    (
        "let $G = $M.lock(); ...; $F.await;",
        "async fn f() {\n+let g = m.lock();\nif a { b().await; }\n}",
    ),
    (
        PUSH,
        'fn f() {\n+Command::new("git").arg("push").env("A", "b").args(["--force"]).status();\n}',
    ),
    (PUSH, 'fn f() {\n+let mut c = Command::new("git");\nc.args(&["push"]);\nc.arg("--force");\n}'),
    (PUSH, 'fn f() {\n+std::process::Command::new("sh").arg("-c").arg("git push --force");\n}'),
    (
        PUSH,
        'fn f() {\nCommand::new("git").arg("push");\nOther::new("git").args(["push", "--force"]);\n}',
    ),
    (STAR, 'fn f() {\n+sqlx::query!(r#"SELECT * FROM a"#);\n+q(&format!("SELECT * FROM {a}"));\n}'),
    (STAR, 'fn f() -> &str {\n+"SELECT * \\\n   FROM a"\n}'),
]

INLINE = """\
fn a() {{
{source}b.unwrap();
}}
#[cfg(test)]
mod tests {{
{test}fn helper() {{ b.unwrap(); }}
}}
#[tokio::test]
{test}async fn c() {{ b.unwrap(); }}
#[cfg(all(unix, test))]
{test}const D: E = b.unwrap();
#[cfg(not(test))]
{source}fn f() {{ b.unwrap(); }}
#[cfg(feature = "test")]
{source}fn g() {{ b.unwrap(); }}"""
SCOPED = [
    ({"match": UNWRAP, "files": "source"}, INLINE.format(source="+", test="")),
    ({"match": UNWRAP, "files": "tests"}, INLINE.format(source="", test="+")),
    ({"match": UNWRAP, "files": "source"}, "#![cfg(test)]\nfn a() { b.unwrap(); }"),
    ({"text": "unwrap", "files": "tests"}, INLINE.format(source="", test="+")),
]
IN_TEST_FILES = [
    ({"match": UNWRAP, "files": "tests"}, INLINE.format(source="+", test="+")),
    ({"match": UNWRAP, "files": "source"}, INLINE.format(source="", test="")),
]

FIXES = [
    (UNWRAP, "$X?", "fn f() { g(a().unwrap().b); }", "fn f() { g(a()?.b); }"),
    (UNWRAP, '$X.expect("b")', "fn f() { m!(a.unwrap()); }", 'fn f() { m!(a.expect("b")); }'),
    ("dbg!($X)", "$X", "fn f() { dbg!(a + b) * 2; }", "fn f() { (a + b) * 2; }"),
    ("println!(...)", "info!(...)", 'fn f() { println!("{}", a); }', 'fn f() { info!("{}", a); }'),
    ("use a::B;", "use c::B;", "use a::B;\n", "use c::B;\n"),
    ("use a::B;", "use c::B;", "use a::{B, C};\n", None),
    ("use a::B;", "use c::B;", "use a::B::C;\n", None),
    (
        *("old()", "new()", "//! A.\nfn f() { old(); }\n"),
        *("//! A.\n\nuse a::new;\nfn f() { new(); }\n", "use a::new;"),
    ),
    (
        *("old()", "new()", "use b::C;\nfn f() { old(); }\n"),
        *("use b::C;\nuse a::new;\nfn f() { new(); }\n", "use a::new;"),
    ),
    ("old()", "new()", "mod m { fn f() { old(); } }\n", None, "use a::new;"),
]


@table([*marked("rust", CASES + SCOPED), *marked("rust", IN_TEST_FILES, "tests/a.rs")])
def test_the_rule_flags_the_marked_lines(row):
    assert row.lines == row.expected


@table(fixing("rust", FIXES))
def test_a_fix_is_right_or_is_not_offered(row):
    assert fixed_code(row) == row.expected


def test_the_settings_say_which_files_are_all_tests(project):
    code = "fn a() { b.unwrap(); }\n#[test]\nfn c() { d.unwrap(); }\n"
    rule = {"languages": ["rust"], "match": UNWRAP, "files": "tests"}
    project.write({"playbook/rule.md": lesson(rule), "it/a.rs": code, "tests/a.rs": code})

    def flagged(tests):
        project.write({"guardlint.toml": f"builtin = false\ntests = {tests}\n"})
        return [f"{each.path}:{each.line}" for each in project.check().findings]

    assert flagged([]) == ["it/a.rs:3", "tests/a.rs:1", "tests/a.rs:3"]
    assert flagged(["it/", "!tests/"]) == ["it/a.rs:1", "it/a.rs:3", "tests/a.rs:3"]


def test_a_crate_counts_under_another_name_and_for_one_target(project):
    rule = {"languages": ["rust"], "match": "g()", "when": {"dependency": "tokio"}}
    manifests = {
        "renamed": '[dependencies]\nruntime = { package = "tokio" }\n',
        "target": "[target.'cfg(unix)'.dev-dependencies]\ntokio = '1'\n",
        "without": "[dependencies]\nserde = '1'\n",
    }
    project.write({"guardlint.toml": "builtin = false\n", "playbook/rule.md": lesson(rule)})
    for name, text in manifests.items():
        project.write({f"{name}/Cargo.toml": text, f"{name}/a.rs": "fn f() { g(); }\n"})
    assert [each.path for each in project.check().findings] == ["renamed/a.rs", "target/a.rs"]


@pytest.mark.real_processes
def test_with_a_warm_cache_a_project_without_rust_does_not_import_it(project):
    rule = {"languages": ["rust", "go"], "match": "g()"}
    project.write({"guardlint.toml": "builtin = false\n", "playbook/rule.md": lesson(rule)})
    project.write({"a.go": "package a\nvar b = g()\n"}).commit()
    command = [sys.executable, "-v", "-m", "guardlint", "check"]
    cold, warm = (
        subprocess.run(command, cwd=project.root, capture_output=True, text=True).stderr
        for _ in range(2)
    )
    assert "guardlint.languages.rust" in cold
    assert "guardlint.languages.go" in warm
    assert "rust" not in warm
