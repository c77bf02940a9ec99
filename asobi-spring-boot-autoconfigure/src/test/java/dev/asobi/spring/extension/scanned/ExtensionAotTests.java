package dev.asobi.spring.extension.scanned;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiExtensionsAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiServers;
import dev.asobi.spring.extension.scanned.ScannedQuests.Reward;
import dev.asobi.spring.http.HttpFixture;
import dev.asobi.spring.http.internal.wire.Segments;
import dev.asobi.spring.http.internal.wire.StoredValues;
import dev.asobi.spring.http.storage.StorageApi;
import dev.asobi.spring.http.storage.StorageObject;
import dev.asobi.spring.ops.ChannelSummary;
import dev.asobi.spring.ops.ServerFeatures;
import dev.asobi.spring.ops.internal.OpsWindow;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.RpcCall;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.FileSystemGeneratedFiles;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.javapoet.ClassName;
import org.springframework.util.StringUtils;

class ExtensionAotTests {

    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @AutoClose
    private final EmbeddedAsobiServer server = EmbeddedAsobiServer.builder()
            .opsSecret(HttpFixture.SECRET)
            .start()
            .rpc("quests.claim", RpcCall::params)
            .opsAction("POST", "quests", "define", (params) -> params);

    @Test
    void beansWorkFromGeneratedCodeAndHaveTheirHints(@TempDir Path directory) throws Exception {
        List<String> properties = List.of(
                "asobi.url=" + this.server.url(),
                "asobi.ops.secret=" + HttpFixture.SECRET,
                "asobi.auth.token=" + this.server.newPlayer().accessToken(),
                "asobi.socket.enabled=false",
                "asobi.servers.eu.url=" + this.server.url(),
                "asobi.servers.eu.ops.secret=another");
        AnnotationConfigApplicationContext source = new AnnotationConfigApplicationContext();
        TestPropertyValues.of(properties).applyTo(source);
        source.register(Application.class);
        DefaultGenerationContext generation = generationContext(directory);
        String initializer = new ApplicationContextAotGenerator()
                .processAheadOfTime(source, generation)
                .reflectionName();
        generation.writeGeneratedContent();
        assertHints(generation.getRuntimeHints());
        compile(directory);
        assertThat(runGenerated(directory, initializer, properties))
                .isEqualTo(List.of("daily", "weekly", "default eu"));
    }

    /** By reflection, since Spring 7.1 renamed the first parameter's type, and this test runs on 7.0 too. */
    private static DefaultGenerationContext generationContext(Path directory) throws ReflectiveOperationException {
        Constructor<?> constructor = Stream.of(DefaultGenerationContext.class.getConstructors())
                .filter((candidate) -> candidate.getParameterCount() == 2)
                .findFirst()
                .orElseThrow();
        Object names = constructor
                .getParameterTypes()[0]
                .getConstructor(ClassName.class)
                .newInstance(ClassName.get(Application.class));
        return (DefaultGenerationContext)
                constructor.newInstance(names, new FileSystemGeneratedFiles((kind) -> directory));
    }

    private static void assertHints(RuntimeHints hints) {
        assertThat(RuntimeHintsPredicates.proxies().forInterfaces(ScannedQuests.class))
                .accepts(hints);
        assertThat(RuntimeHintsPredicates.proxies().forInterfaces(ScannedAdmin.class))
                .accepts(hints);
        assertThat(RuntimeHintsPredicates.proxies()
                        .forInterfaces(AopProxyUtils.completeJdkProxyInterfaces(StorageApi.class)))
                .accepts(hints);
        assertThat(List.of(
                        Reward.class,
                        StorageObject.class,
                        ChannelSummary.class,
                        ServerFeatures.Capability.class,
                        OpsWindow.class,
                        Segments.Reader.class,
                        StoredValues.Reader.class))
                .allMatch((type) -> RuntimeHintsPredicates.reflection()
                        .onType(type)
                        .withMemberCategory(MemberCategory.INVOKE_DECLARED_CONSTRUCTORS)
                        .test(hints));
    }

    private static void compile(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            String[] arguments = Stream.concat(
                            Stream.of("-proc:none", "-cp", CLASS_PATH),
                            files.map(Path::toString).filter((name) -> name.endsWith(".java")))
                    .toArray(String[]::new);
            ByteArrayOutputStream errors = new ByteArrayOutputStream();
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments))
                    .as(() -> errors.toString(StandardCharsets.UTF_8))
                    .isZero();
        }
    }

    /** Generated code uses package-private types, so one loader must define both. */
    private static Object runGenerated(Path directory, String initializer, List<String> properties) throws Exception {
        List<URL> urls = new ArrayList<>(List.of(directory.toUri().toURL()));
        for (String entry : StringUtils.tokenizeToStringArray(CLASS_PATH, File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            return ((Callable<?>) BeanUtils.instantiateClass(
                            loader.loadClass(Run.class.getName()).getDeclaredConstructors()[0],
                            initializer,
                            properties))
                    .call();
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    record Run(String initializer, List<String> properties) implements Callable<List<String>> {

        @Override
        @SuppressWarnings("unchecked")
        public List<String> call() throws ClassNotFoundException {
            try (GenericApplicationContext context = new GenericApplicationContext()) {
                TestPropertyValues.of(this.properties).applyTo(context);
                BeanUtils.instantiateClass(Class.forName(this.initializer), ApplicationContextInitializer.class)
                        .initialize(context);
                context.refresh();
                return List.of(
                        context.getBean(ScannedQuests.class).claim("daily").questKey(),
                        context.getBean(ScannedAdmin.class).define("weekly").questKey(),
                        String.join(" ", context.getBean(AsobiServers.class).names()));
            }
        }
    }

    @Configuration(proxyBeanMethods = false)
    @AutoConfigurationPackage
    @ImportAutoConfiguration({
        AsobiAutoConfiguration.class,
        AsobiOpsAutoConfiguration.class,
        AsobiExtensionsAutoConfiguration.class
    })
    static class Application {}
}
