// Print the calls and member accesses that javac sees. See ../oracle.py.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

public class Javac extends TreeScanner<Void, Void> {
    private final StringJoiner facts = new StringJoiner(",", "[", "]");
    private final CompilationUnitTree unit;
    private final SourcePositions positions;
    // javac counts UTF-16 units.
    private final int[] offsets;

    public static void main(String[] args) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        for (String path : new String(System.in.readAllBytes()).split("\n")) {
            var faults = new DiagnosticCollector<JavaFileObject>();
            var sources = files.getJavaFileObjects(path);
            // Otherwise javac joins the strings of `"a" + "b"` as it parses.
            var options = List.of("-proc:none", "-XDallowStringFolding=false");
            var task = (JavacTask) compiler.getTask(null, files, faults, options, null, sources);
            CompilationUnitTree unit = task.parse().iterator().next();
            if (faults.getDiagnostics().stream().anyMatch(d -> d.getKind() == Diagnostic.Kind.ERROR)) {
                System.err.println(path + ": not valid, so left out");
                continue;
            }
            var scanner = new Javac(unit, Trees.instance(task), Files.readString(Path.of(path)));
            // The paths of the package and its imports are names, and access nothing.
            scanner.scan(unit.getTypeDecls(), null);
            System.out.println("[\"" + path + "\"," + scanner.facts + "]");
        }
    }

    Javac(CompilationUnitTree unit, Trees trees, String text) {
        this.unit = unit;
        positions = trees.getSourcePositions();
        offsets = new int[text.length() + 1];
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            offsets[at + 1] = offsets[at] + (c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3);
        }
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
        String fact = "[\"call\"" + span(call) + span(call.getMethodSelect());
        for (Tree argument : call.getArguments()) fact += span(argument);
        facts.add(fact + "]");
        return super.visitMethodInvocation(call, unused);
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree member, Void unused) {
        int end = (int) positions.getEndPosition(unit, member);
        String name = "," + offsets[end - member.getIdentifier().length()] + "," + offsets[end];
        facts.add("[\"member\"" + span(member) + span(member.getExpression()) + name + "]");
        return super.visitMemberSelect(member, unused);
    }

    private String span(Tree tree) {
        int start = (int) positions.getStartPosition(unit, tree);
        return "," + offsets[start] + "," + offsets[(int) positions.getEndPosition(unit, tree)];
    }
}
