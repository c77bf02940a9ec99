package dev.asobi.compatibility;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.cmp.JarArchiveComparatorOptions.ClassPathMode;
import japicmp.filter.ClassFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiConstructor;
import japicmp.model.JApiMethod;
import japicmp.model.JApiParameter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.CtField;
import javassist.CtMethod;
import javassist.Modifier;
import javassist.NotFoundException;
import javassist.bytecode.AnnotationDefaultAttribute;

/** Finds the changes to a documented type that break a program's source or its binary, and that are not exempt. */
final class ApiBreaks {

    private final List<String> found = new ArrayList<>();

    private final JApiClass type;

    private final CtClass released;

    private ApiBreaks(JApiClass type) {
        this.type = type;
        this.released = type.getOldClass().orElseThrow();
    }

    static List<String> between(Library released, Library today, String manual) throws IOException, NotFoundException {
        List<ApiBreaks> types = compare(released, today).stream()
                .filter((type) ->
                        type.getOldClass().filter(ApiBreaks::isPublished).isPresent())
                .map(ApiBreaks::new)
                .toList();
        if (types.isEmpty()) {
            throw new IllegalStateException("Found no public type in " + released.jar());
        }
        List<CtClass> publicTypes = types.stream().map((type) -> type.released).toList();
        Exemptions exemptions = new Exemptions(released.sources(), publicTypes);
        DocumentedNames documented = new DocumentedNames(manual, publicTypes, exemptions);
        List<String> breaks = new ArrayList<>();
        for (ApiBreaks type : types) {
            if (documented.includes(type.released)) {
                breaks.addAll(type.find(exemptions, documented));
            }
        }
        return breaks;
    }

    private static List<JApiClass> compare(Library released, Library today) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.setClassPathMode(ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        options.setOldClassPath(released.classPath());
        options.setNewClassPath(today.classPath());
        options.getFilters().getExcludes().add((ClassFilter) (type) -> isInternal(type.getName()));
        return new JarArchiveComparator(options)
                .compare(
                        new JApiCmpArchive(released.jar().toFile(), "released"),
                        new JApiCmpArchive(today.jar().toFile(), "today"));
    }

    private static boolean isInternal(String type) {
        return type.contains(".internal.");
    }

    private static boolean isPublished(CtClass type) {
        try {
            CtClass outer = type.getDeclaringClass();
            return (Modifier.isPublic(type.getModifiers()) || Modifier.isProtected(type.getModifiers()))
                    && (outer == null || isPublished(outer));
        } catch (NotFoundException ex) {
            throw new IllegalStateException(ex);
        }
    }

    private List<String> find(Exemptions exemptions, DocumentedNames documented) throws IOException {
        CtClass today = this.type.getNewClass().orElse(null);
        if (today == null) {
            return List.of(this.released.getName() + ": CLASS_REMOVED");
        }
        boolean mayGainMethods = exemptions.mayGainMethods(this.released);
        breaksIn(this.type)
                .filter((change) -> !(mayGainMethods && isInheritedMethod(change)))
                .forEach((change) -> add("", change.name()));
        report(" superclass", this.type.getSuperclass());
        this.type.getInterfaces().stream()
                .filter((parent) -> parent.getChangeStatus() == JApiChangeStatus.REMOVED)
                .filter((parent) -> !isInternal(parent.getFullyQualifiedName()))
                .forEach((parent) -> report(" as " + parent.getFullyQualifiedName(), parent));
        this.type.getFields().stream()
                .filter((field) ->
                        field.getOldFieldOptional().filter(documented::includes).isPresent())
                .forEach((field) -> report("." + field.getName(), field));
        for (JApiMethod method : this.type.getMethods()) {
            CtMethod old = method.getOldMethod().orElse(null);
            if (old != null && !documented.includes(old) && !isNowRequired(method)) {
                continue;
            }
            if (isNowRequired(method)) {
                add("." + method.getName() + "()", "ATTRIBUTE_NOW_REQUIRED");
            }
            if (method.getChangeStatus() != JApiChangeStatus.NEW || !(mayGainMethods || this.released.isAnnotation())) {
                reportWithParameters("." + method.getName(), method);
                report("." + method.getName() + parametersOf(method), method.getReturnType());
            }
        }
        if (!documented.isNamed(this.released)) {
            return this.found;
        }
        boolean grew = Exemptions.isRecord(this.released) && checkComponents(today);
        for (JApiConstructor constructor : this.type.getConstructors()) {
            if (wasVisible(constructor)
                    && !(grew && exemptions.mayGainComponents(this.released) && wasCanonical(constructor))) {
                reportWithParameters("", constructor);
            }
        }
        return this.found;
    }

    /** To japicmp an attribute is a method like any other, with or without a default. */
    private boolean isNowRequired(JApiMethod attribute) {
        return this.released.isAnnotation()
                && attribute.getNewMethod().filter(ApiBreaks::isRequired).isPresent()
                && attribute.getOldMethod().filter(ApiBreaks::isRequired).isEmpty();
    }

    /** Returns whether the record gained components. japicmp would not see two of one type change places. */
    private boolean checkComponents(CtClass today) {
        List<String> before = componentsOf(this.released).map(CtField::getName).toList();
        List<String> after = componentsOf(today).map(CtField::getName).toList();
        if (!after.stream().filter(before::contains).toList().equals(before)) {
            add("", "COMPONENTS_REMOVED_OR_REORDERED");
        }
        return after.size() > before.size();
    }

    /** japicmp also reports a class's only constructor when no program could call it. */
    private static boolean wasVisible(JApiConstructor constructor) {
        return constructor
                .getOldConstructor()
                .filter((old) -> !Modifier.isPublic(old.getModifiers()) && !Modifier.isProtected(old.getModifiers()))
                .isEmpty();
    }

    private boolean wasCanonical(JApiConstructor constructor) {
        String signature =
                componentsOf(this.released).map(CtField::getSignature).collect(Collectors.joining("", "(", ")V"));
        return constructor
                .getOldConstructor()
                .filter((old) -> old.getSignature().equals(signature))
                .isPresent();
    }

    private void reportWithParameters(String name, JApiBehavior behavior) {
        String member = name + parametersOf(behavior);
        report(member, behavior);
        behavior.getParameters().forEach((parameter) -> report(member, parameter));
    }

    private void report(String member, JApiCompatibility element) {
        breaksIn(element).forEach((change) -> add(member, change.name()));
    }

    private void add(String member, String change) {
        this.found.add(this.released.getName() + member + ": " + change);
    }

    private static Stream<JApiCompatibilityChangeType> breaksIn(JApiCompatibility element) {
        return element.getCompatibilityChanges().stream()
                .filter((change) -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                .map(JApiCompatibilityChange::getType);
    }

    private static boolean isInheritedMethod(JApiCompatibilityChangeType change) {
        return change == JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE;
    }

    private static boolean isRequired(CtMethod attribute) {
        return attribute.getMethodInfo2().getAttribute(AnnotationDefaultAttribute.tag) == null;
    }

    private static Stream<CtField> componentsOf(CtClass type) {
        return Stream.of(type.getDeclaredFields()).filter((field) -> !Modifier.isStatic(field.getModifiers()));
    }

    private static String parametersOf(JApiBehavior behavior) {
        return behavior.getParameters().stream()
                .map(JApiParameter::getType)
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
