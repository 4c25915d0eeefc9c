"""The built-in lessons about shell commands."""

import pytest

from snippets import flagged_among

NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n"
CASES = {
    "no-verify": (
        [
            "git commit -qn",
            "git commit --amend --no-verif",
            "env HUSKY=0 git push",
            "export HUSKY=0\ngit commit -m a",
            "git commit --verify --no-verify",
            "flags=(-m a)\nflags+=(-n)\ngit commit ${flags[@]}",
            "ssh host <<'EOF'\ngit push --no-verify\nEOF",
            "cat <<EOF | sudo bash\ngit push --no-verify\nEOF",
            "find . -name .git -execdir git push --no-verify \\;",
            "git submodule foreach 'git commit -n'",
            "git -c core.hookspath=/dev/null push",
        ],
        [
            "git push -n",
            "HUSKY=0 npm ci\ngit commit -m a",
            "ssh host 'cat > a.sh' <<EOF\ngit push --no-verify\nEOF",
            "git commit -m -n",
            "git commit -- -n",
            "git commit -n --verify",
            "git -c core.hooksPath=.githooks commit",
            "git tag -n commit",
        ],
    ),
    "synthetic-load": (
        [
            "while :; do :; done &",
            "{ while true; do i=$((i + 1)); done; } > /dev/null 2>&1 &",
            "for i in $(seq 4); do yes >/dev/null & done",
            "for (( ; ; )); do (( i++ )); done &",
            "nohup sh -c 'until false; do true; done' &",
            "burn() {\n  while :; do :; done\n}\nburn &",
            "sudo stress --cpu 4 &\ndisown",
            "dd if=/dev/zero of=/dev/null bs=1M &",
            "cat /dev/urandom | gzip > /dev/null &",
            "sha256sum /dev/zero &",
            "while [ 1 ]; do :; done &",
            "while [ 1 -eq 1 ]; do ls; done &",
            "stress-ng --cpu 4 --timeout 0 &",
            "yes > /dev/null &\nnpm test\npkill chrome",
            "yes | md5sum &",
            "python3 -c 'while True: pass' &",
            "node -e 'for(;;){}' &",
            "server &\npid=$!\nyes > /dev/null &\nnpm test\nkill $pid",
            "trap 'rm -f a' EXIT\nyes > /dev/null &",
            "pkill stress\nstress -c 1 &",
        ],
        [
            "while :; do :; done",
            "while true; do curl a; sleep 1; done &",
            "while true; do [ -f a ] && break; done &",
            "while read a; do :; done &",
            "yes | apt-get install a &",
            "stress -c 2 -t 30 &",
            "timeout 5 sh -c 'while :; do :; done' &",
            "dd if=/dev/zero of=/dev/null count=9 &",
            "dd if=/dev/zero of=disk.img &",
            "cat /dev/urandom | head -c 8 &",
            "echo 'yes > /dev/null &'",
            "stop() { kill $(jobs -p); }\ntrap stop EXIT\nyes > /dev/null &",
            "stress -c 1 &\npid=$!\nnpm test\nkill $pid",
            "for i in 1 2; do yes > /dev/null & pids+=($!); done\nkill ${pids[@]}",
            "for i in 1 2; do yes > /dev/null & done\nnpm test\nkillall yes",
        ],
    ),
    "kubectl-apply-without-diff": (
        [
            "kubectl apply -f a\nkubectl diff -f a",
            "git diff\necho kubectl diff\nkubectl --context=b apply -k a",
            "cat <<EOF | kubectl apply -f -\nkubectl diff\nEOF",
            "kubectl apply --dry-run=none -f a",
            "kubectl apply -f a\nkind create cluster",
            'if [ "$ENV" = dev ]; then\n  kind create cluster\nfi\nkubectl apply -f a',
            '[ "$ENV" = dev ] && minikube start\nkubectl apply -f a',
            f"cat <<EOF | kubectl apply -f -\n{NAMESPACE}---\nkind: Pod\nEOF",
            "kubectl create secret a --dry-run=client -o yaml | kubectl apply -f -",
        ],
        [
            "if ! kubectl -n a diff -f b; then kubectl apply -f b; fi",
            "show() { kubectl diff -f a; }\nship() { kubectl apply -f a; }\nshow; ship",
            "kubectl apply --dry-run=client -f a",
            "ship() { kubectl apply -f a; }\nkubectl diff -f a\nship",
            "kubectl get apply",
            "kind create cluster --name a\nkubectl apply -f a",
            "kubectl create ns a --dry-run=client -o yaml | kubectl apply -f -",
            f"cat <<EOF | kubectl apply -f -\n{NAMESPACE}EOF",
        ],
    ),
    "rollout-not-awaited": (
        [
            "kubectl rollout status a\nkubectl apply -f a",
            "kubectl apply -f a\nkubectl rollout restart a",
            "kubectl apply -f a\nkubectl rollout status a --watch=false",
        ],
        [
            "kubectl apply -f a && kubectl -n b rollout status c",
            "await() { kubectl rollout status $1; }\nkubectl apply -f a\nawait a",
        ],
    ),
    "rollout-without-canary": (
        [
            "# canary\nkubectl apply -f a",
            "kubectl apply -f a\nkubectl apply -f canary",
            "kubectl delete -f canary\nkubectl apply -f a",
        ],
        [
            "kubectl apply -n Canary -f a\nkubectl apply -f a",
            "./deploy-canary.sh\nkubectl apply -f a",
            "kustomize build canary | kubectl apply -f -\nkubectl apply -f a",
        ],
    ),
}


@pytest.mark.parametrize("lesson_id", CASES)
def test_a_lesson_flags_its_mistakes_and_nothing_like_them(lesson_id):
    bad, good = CASES[lesson_id]
    assert flagged_among([*bad, *good], "sh", select=lesson_id) == bad
