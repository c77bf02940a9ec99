package dev.asobi.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.CtField;
import javassist.CtMember;
import javassist.CtMethod;
import javassist.Modifier;

/**
 * The types and members that a release's user docs show, in an example or as inline code. A type also counts when a
 * documented member takes or returns it, since {@code client.world().input(...)} never names {@code AsobiWorld}. Members
 * are matched by name alone, so in doubt a member counts.
 */
final class DocumentedNames {

    private static final Set<String> PAGES_FOR_MAINTAINERS = Set.of("architecture.md", "publishing.md");

    private static final Pattern CODE = Pattern.compile("(?s)```.*?```|`[^`]+`");

    private static final Pattern WORD = Pattern.compile("\\w+");

    private static final Pattern TYPE_IN_SIGNATURE = Pattern.compile("L([\\w/$]+)[;<]");

    private final Set<String> words;

    private final Map<String, CtClass> publicTypes;

    private final Exemptions exemptions;

    private final Set<String> types = new HashSet<>();

    DocumentedNames(String manual, List<CtClass> publicTypes, Exemptions exemptions) throws IOException {
        this.words = CODE.matcher(manual)
                .results()
                .flatMap((code) -> WORD.matcher(code.group()).results())
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        this.publicTypes = publicTypes.stream().collect(Collectors.toMap(CtClass::getName, (type) -> type));
        this.exemptions = exemptions;
        for (CtClass type : publicTypes) {
            if (isNamed(type)) {
                add(type.getName());
            }
        }
    }

    /** Returns the text of the user docs in a checkout. */
    static String manualIn(Path checkout) throws IOException {
        List<Path> pages = new ArrayList<>(
                List.of(checkout.resolve("README.md"), checkout.resolve("sample-bot-service/README.md")));
        try (Stream<Path> docs = Files.list(checkout.resolve("docs"))) {
            docs.filter((page) -> page.toString().endsWith(".md"))
                    .filter((page) ->
                            !PAGES_FOR_MAINTAINERS.contains(page.getFileName().toString()))
                    .forEach(pages::add);
        }
        StringBuilder manual = new StringBuilder();
        for (Path page : pages) {
            manual.append(Files.readString(page));
        }
        return manual.toString();
    }

    boolean includes(CtClass type) {
        return this.types.contains(type.getName());
    }

    /** Whether the docs write the type's name, without which no reader calls its constructors. */
    boolean isNamed(CtClass type) {
        return this.words.contains(type.getName().replaceAll(".*[.$]", ""));
    }

    /** The docs may show an enum's constant as a property's value, {@code first-free} for {@code FIRST_FREE}. */
    boolean includes(CtField field) {
        String name = field.getName();
        return this.words.contains(name)
                || (field.getDeclaringClass().isEnum()
                        && this.words.containsAll(
                                List.of(name.toLowerCase(Locale.ROOT).split("_"))));
    }

    /** A program uses an annotation's {@code value}, and implements a method with a lambda, without naming either. */
    boolean includes(CtMethod method) throws IOException {
        CtClass type = method.getDeclaringClass();
        if (this.words.contains(method.getName())) {
            return true;
        }
        return type.isAnnotation()
                ? method.getName().equals("value")
                : Modifier.isAbstract(method.getModifiers()) && !this.exemptions.mayGainMethods(type);
    }

    private void add(String name) throws IOException {
        CtClass type = this.publicTypes.get(name);
        if (type == null || !this.types.add(name)) {
            return;
        }
        add(type.getClassFile2().getSuperclass());
        for (String parent : type.getClassFile2().getInterfaces()) {
            add(parent);
        }
        List<CtMember> members = new ArrayList<>(isNamed(type) ? List.of(type.getDeclaredConstructors()) : List.of());
        Stream.of(type.getDeclaredFields()).filter(this::includes).forEach(members::add);
        for (CtMethod method : type.getDeclaredMethods()) {
            if (includes(method)) {
                members.add(method);
            }
        }
        for (CtMember member : members) {
            if (Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers())) {
                String signature = Objects.requireNonNullElse(member.getGenericSignature(), member.getSignature());
                for (MatchResult used :
                        TYPE_IN_SIGNATURE.matcher(signature).results().toList()) {
                    add(used.group(1).replace('/', '.'));
                }
            }
        }
    }
}
