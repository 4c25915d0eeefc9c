"""What common programs' flags mean, and which programs run other commands."""

from __future__ import annotations

from functools import cache

from guardlint.tuples import NamedTuple

VALUE = "="  # the flag takes the rest of its word, or else the next word
ATTACHED = "?"  # it takes the rest of its word only
SCRIPT = "!"  # its value is shell code


class Option(NamedTuple):
    names: tuple[str, ...]
    value: str


SHELLS = frozenset({"bash", "sh", "zsh", "dash", "ash", "ksh"})
# Programs whose long flags have one dash. The first ones also accept two.
EITHER_DASH = frozenset({"go", "gofmt", "terraform", "tofu", "packer", "vault"})
SINGLE_DASH = EITHER_DASH | {
    *("find", "java", "javac", "kotlinc", "openssl", "gcc", "g++", "cc", "clang", "ffmpeg"),
    *("xcodebuild", "keytool", "pwsh", "test", "["),
}
# Each wrapper, and how many operands of its own come before the command that it runs.
WRAPPERS = {
    **dict.fromkeys(["env", "sudo", "doas", "time", "nohup", "xargs", "command", "builtin"], 0),
    **dict.fromkeys(["exec", "eval", "nice", "ionice", "setsid", "stdbuf", "watch", "busybox"], 0),
    **dict.fromkeys(["npx", "bunx", "pnpx", "uvx", "cross-env", "xvfb-run", "caffeinate"], 0),
    **dict.fromkeys(["npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"], 0),
    **dict.fromkeys(["uv run", "poetry run", "pipenv run", "pipx run", "bundle exec"], 0),
    **dict.fromkeys(["microk8s", "k3s", "k0s", "git submodule foreach"], 0),
    "docker exec": 1,
    **dict.fromkeys(
        ["timeout", "gtimeout", "taskset", "chroot", "chrt", "flock", "gosu", "ssh"], 1
    ),
}
WRAPPERS_AFTER_DASHES = frozenset({"kubectl exec"})
# Wrappers that hand their words to a shell, so that one quoted word is a script.
SCRIPT_WRAPPERS = frozenset({"eval", "ssh", "watch", "git submodule foreach"})
# Flags of `find` that a command follows, up to `;` or `+`.
FIND_ACTIONS = frozenset({"-exec", "-execdir", "-ok", "-okdir"})
# Flags with which a wrapper only tells about the command.
INQUIRIES = {"command": {"-v", "-V"}, "sudo": {"-l", "--list"}}

_CONTAINER = (
    "-e|--env= --env-file= -v|--volume= --mount= -p|--publish= --name= -w|--workdir= -u|--user= "
    "--network|--net= --entrypoint= --platform= -l|--label= -m|--memory= --cpus= --restart= "
    "-h|--hostname= --cap-add= --cap-drop= --security-opt= --pid= --ipc= --device= --add-host= "
    "--pull= --gpus= -d|--detach -i|--interactive -t|--tty --rm --privileged --init"
)
_PIP = (
    "-r|--requirement= -c|--constraint= -e|--editable= -t|--target= -i|--index-url= "
    "--extra-index-url= -f|--find-links= --trusted-host= -U|--upgrade -q|--quiet --user"
)
_COMPOSE = "-f|--file= -p|--project-name= --env-file= --profile= -d|--detach -v|--volumes"
_TIMEOUT = "-s|--signal= -k|--kill-after="
_COPY = "-r|-R|--recursive -f|--force -v|--verbose -t|--target-directory= -n|--no-clobber"
# Synonyms are joined by `|`, and the last character says what value the flag takes. A subcommand
# also has its program's flags. git accepts a long flag cut short.
_FLAGS = {
    "git": "-C= -c= --git-dir= --work-tree= --namespace= --config-env= -P|--no-pager --bare",
    "git add": "-A|--all -f|--force -u|--update -p|--patch -n|--dry-run",
    "git branch": "-d|--delete -D -f|--force -m|--move -c -C -u|--set-upstream-to=",
    "git checkout": "-b= -B= -f|--force -q|--quiet -t|--track",
    "git clean": "-f|--force -n|--dry-run -e|--exclude=",
    "git clone": "-b|--branch= --depth= -o|--origin= --filter= -q|--quiet",
    "git commit": "-m|--message= -F|--file= -C|--reuse-message= -c|--reedit-message= --author= "
    "-t|--template= --date= --fixup= --squash= --cleanup= --trailer= --pathspec-from-file= "
    "-u|--untracked-files? -S|--gpg-sign? -n|--no-verify|--no-verif|--no-veri -a|--all "
    "-s|--signoff -q|--quiet -v|--verbose -e|--edit -p|--patch --amend --no-edit --allow-empty",
    "git config": "-f|--file= --global --local --system --unset --get --add",
    "git fetch": "--depth= -f|--force -p|--prune -t|--tags -q|--quiet --all",
    "git log": "-n|--max-count= --since= --until= --author= --grep= -S= -G= -c -C",
    "git merge": "-m= -F|--file= -s|--strategy= -X|--strategy-option= -S|--gpg-sign?",
    "git pull": "-r|--rebase? -s|--strategy= -X|--strategy-option= --depth=",
    "git push": "-f|--force -n|--dry-run -u|--set-upstream -d|--delete -o|--push-option= --repo= "
    "--receive-pack|--exec= --force-with-lease? --no-verify|--no-verif|--no-veri -q|--quiet "
    "-v|--verbose --tags --all --mirror --follow-tags --atomic",
    "git rebase": "-i|--interactive --onto= -x|--exec! -s|--strategy= -X|--strategy-option=",
    "git reset": "--hard --soft --mixed -q|--quiet",
    "git submodule": "--init --recursive --remote -q|--quiet",
    "git tag": "-m|--message= -F|--file= -a|--annotate -d|--delete -f|--force -s|--sign",
    "kubectl": "-n|--namespace= --context= --cluster= --kubeconfig= --user= -s|--server= --token= "
    "--as= --request-timeout= -v|--v= -f|--filename= -k|--kustomize= -l|--selector= -o|--output= "
    "-c|--container= -p|--patch= --type= --timeout= --for= --image= --replicas= --field-manager= "
    "--field-selector= --grace-period= --from-literal= --from-file= --dry-run? --validate? "
    "--wait? -R|--recursive -A|--all-namespaces -i|--stdin -t|--tty -w|--watch? -h|--help "
    "--all --force --server-side --prune --insecure-skip-tls-verify",
    "kubectl logs": "-f|--follow -p|--previous --tail= --since=",
    "kubectl exec": "",
    "helm": "-n|--namespace= --kube-context= --kubeconfig= -f|--values= --set= --set-string= "
    "--set-file= --version= --timeout= --repo= -o|--output= -i|--install --dry-run? --wait "
    "--atomic --force --create-namespace --debug",
    "docker": "-H|--host= -c|--context= --config= -l|--log-level= -D|--debug",
    "docker run": _CONTAINER,
    "docker create": _CONTAINER,
    "docker exec": _CONTAINER,
    "docker build": "-t|--tag= -f|--file= --build-arg= --target= --platform= --secret= --label= "
    "--cache-from= --network= -q|--quiet --no-cache --pull",
    "docker login": "-u|--username= -p|--password= --password-stdin",
    "docker rm": "-f|--force -v|--volumes",
    "docker compose": _COMPOSE,
    "docker-compose": _COMPOSE,
    "curl": "-X|--request= -H|--header= -d|--data= --data-raw= --data-binary= --data-urlencode= "
    "--json= -F|--form= -o|--output= -u|--user= -A|--user-agent= -e|--referer= -b|--cookie= "
    "-c|--cookie-jar= -m|--max-time= --connect-timeout= --retry= --retry-delay= -x|--proxy= "
    "-w|--write-out= -T|--upload-file= -K|--config= -D|--dump-header= -E|--cert= --cacert= "
    "--proto= --url= -k|--insecure -f|--fail -s|--silent -S|--show-error -L|--location "
    "-O|--remote-name -I|--head -i|--include -v|--verbose",
    "wget": "-O|--output-document= -o|--output-file= -P|--directory-prefix= -T|--timeout= "
    "-t|--tries= --header= -q|--quiet -c|--continue --no-check-certificate",
    "rm": "-r|-R|--recursive -f|--force -v|--verbose -d|--dir",
    "cp": _COPY,
    "mv": _COPY,
    "ln": "-s|--symbolic -f|--force -t|--target-directory=",
    "mkdir": "-p|--parents -m|--mode=",
    "chmod": "-R|--recursive",
    "chown": "-R|--recursive",
    "tar": "-f|--file= -C|--directory= --exclude= -x|--extract -c|--create -z|--gzip -v|--verbose",
    "grep": "-e|--regexp= -f|--file= -m|--max-count= -A= -B= -C= -r|--recursive -q|--quiet "
    "-i|--ignore-case -v|--invert-match -E|--extended-regexp -F|--fixed-strings",
    "sed": "-e|--expression= -f|--file= -i|--in-place? -n|--quiet -E|-r|--regexp-extended",
    "head": "-n|--lines= -c|--bytes=",
    "tail": "-n|--lines= -c|--bytes= -f|--follow?",
    "rsync": "-e|--rsh= --exclude= --include= -a|--archive -n|--dry-run -r|--recursive --delete",
    "scp": "-i= -o= -P= -F= -J=",
    "npm": "--prefix|-C= -w|--workspace= --registry= --tag= --access= --omit= --loglevel= "
    "-g|--global -D|--save-dev -f|--force -y|--yes",
    "pnpm": "-C|--dir= -F|--filter= --registry= --tag= -r|--recursive -g|--global -D|--save-dev",
    "yarn": "--cwd= --registry= -D|--dev",
    "pip": _PIP,
    "pip3": _PIP,
    "apt-get": "-o|--option= -t|--target-release= -y|--yes|--assume-yes -q|--quiet",
    "make": "-C|--directory= -f|--file= -j|--jobs? -k|--keep-going -s|--silent",
    "psql": "-c|--command= -d|--dbname= -f|--file= -h|--host= -p|--port= -U|--username=",
    "stress": "-c|--cpu= -i|--io= -m|--vm= -d|--hdd= -t|--timeout=",
    "stress-ng": "-c|--cpu= -i|--io= -m|--vm= -d|--hdd= -t|--timeout=",
    "set": "-o=",
    **dict.fromkeys(["echo", "printf", "kill", "export", "local", "declare", "trap"], ""),
    **dict.fromkeys(SHELLS, "-o= -O= --rcfile= -c"),
    "su": "-c|--command! -s|--shell= -g|--group=",
    "sudo": "-u|--user= -g|--group= -h|--host= -p|--prompt= -C= -D|--chdir= -E|--preserve-env?",
    "doas": "-u= -C=",
    "env": "-u|--unset= -C|--chdir=",
    "time": "-f|--format= -o|--output=",
    "xargs": "-I= -i|--replace? -n|--max-args= -P|--max-procs= -L= -d|--delimiter= -a= -s= -E=",
    "exec": "-a=",
    "nice": "-n|--adjustment=",
    "ionice": "-c|--class= -n|--classdata=",
    "stdbuf": "-i= -o= -e=",
    "watch": "-n|--interval=",
    "timeout": _TIMEOUT,
    "gtimeout": _TIMEOUT,
    "flock": "-w|--timeout= -E= -c|--command!",
    "ssh": "-i= -o= -p= -l= -F= -J= -L= -R= -D= -E= -S= -W= -b= -c=",
    "npx": "-p|--package= -c|--call! -y|--yes",
    "xvfb-run": "-s|--server-args= -n|--server-num=",
    "uvx": "--from= --with= -p|--python=",
    "uv run": "--with= -p|--python= --group= --extra= --project= --directory= --package=",
}


def is_known(name: str) -> bool:
    """Say whether the tables describe a program, or a program and its subcommands."""
    return name in _FLAGS or name in WRAPPERS


@cache
def options(name: str) -> dict[str, Option]:
    """Return the listed flags of a program or a subcommand, under each of their names."""
    found = {}
    for entry in _FLAGS.get(name, "").split():
        names = entry.rstrip(VALUE + ATTACHED + SCRIPT)
        option = Option(tuple(names.split("|")), entry[len(names) :])
        found.update(dict.fromkeys(option.names, option))
    return found
