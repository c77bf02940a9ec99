package dev.asobi.spring.extension.scanned;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiExtensionScan;
import dev.asobi.spring.autoconfigure.AsobiExtensionsAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import dev.asobi.spring.extension.scanned.ScannedQuests.Reward;
import dev.asobi.spring.http.HttpFixture;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.RpcCall;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;

/** Its package holds one interface of each kind, to be found by scanning. */
class ExtensionBeansTests {

    private static final String SECRET = "asobi.ops.secret=" + HttpFixture.SECRET;

    private static final String[] AUTH = {
        "asobi.auth.username=warden",
        "asobi.auth.password=correct-horse",
        "asobi.auth.register=true",
        "asobi.socket.enabled=false"
    };

    @AutoClose
    private final EmbeddedAsobiServer server = EmbeddedAsobiServer.builder()
            .opsSecret(HttpFixture.SECRET)
            .start()
            .rpc("quests.claim", RpcCall::params)
            .opsAction("POST", "quests", "define", (params) -> params);

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    AsobiAutoConfiguration.class,
                    AsobiOpsAutoConfiguration.class,
                    AsobiExtensionsAutoConfiguration.class))
            .withPropertyValues("asobi.url=" + this.server.url());

    @ParameterizedTest
    @ValueSource(classes = {Application.class, OwnPackage.class, NamedPackage.class})
    void scannedInterfacesAreWorkingBeans(Class<?> configuration) {
        this.runner
                .withUserConfiguration(configuration)
                .withPropertyValues(AUTH)
                .withPropertyValues(SECRET)
                .run((context) -> {
                    assertThat(context.getBean("scannedQuests", ScannedQuests.class)
                                    .claim("daily"))
                            .isEqualTo(new Reward("daily"));
                    assertThat(context.getBean(ScannedAdmin.class).define("weekly"))
                            .isEqualTo(new Reward("weekly"));
                });
    }

    @Test
    void theApplicationsOwnBeansWin() {
        ScannedQuests quests = Reward::new;
        ScannedAdmin admin = Reward::new;
        this.runner
                .withUserConfiguration(Application.class)
                .withBean(ScannedQuests.class, () -> quests)
                .withBean(ScannedAdmin.class, () -> admin)
                .run((context) -> {
                    assertThat(context).getBean(ScannedQuests.class).isSameAs(quests);
                    assertThat(context).getBean(ScannedAdmin.class).isSameAs(admin);
                });
        AsobiOps ops = mock(AsobiOps.class);
        this.runner
                .withPropertyValues(SECRET)
                .withBean(AsobiOps.class, () -> ops)
                .run((context) -> assertThat(context).getBean(AsobiOps.class).isSameAs(ops));
    }

    @Test
    void aBeanNameThatIsTakenIsLeftAlone() {
        this.runner
                .withUserConfiguration(OnlyQuests.class)
                .withPropertyValues(AUTH)
                .withBean("scannedQuests", String.class, () -> "mine")
                .run((context) -> assertThat(context)
                        .hasSingleBean(ScannedQuests.class)
                        .getBean("scannedQuests")
                        .isEqualTo("mine"));
    }

    @Test
    void withoutAPlayerOnlyInjectingAnInterfaceFails() {
        this.runner
                .withUserConfiguration(OnlyQuests.class)
                .run((context) -> assertThat(context).hasNotFailed());
        this.runner
                .withUserConfiguration(OnlyQuests.class, QuestUser.class)
                .run((context) -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("ScannedQuests", "asobi.auth", "AsobiExtensions.bind"));
    }

    @Test
    void anOperatorInterfaceNeedsTheSecret() {
        this.runner
                .withUserConfiguration(Application.class)
                .run((context) -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("ScannedAdmin", "asobi.ops.secret"));
    }

    @Test
    void thereIsAnOpsBeanOnlyWithASecret() {
        this.runner.run((context) -> assertThat(context).doesNotHaveBean(AsobiOps.class));
        this.runner
                .withPropertyValues("asobi.ops.secret=")
                .run((context) -> assertThat(context).doesNotHaveBean(AsobiOps.class));
        this.runner
                .withPropertyValues(SECRET)
                .run((context) -> assertThat(
                                context.getBean(AsobiOps.class).players().page().total())
                        .isZero());
    }

    @Test
    void theSecretComesFromAServiceConnectionOrElseFromTheProperty() {
        connectedWith(HttpFixture.SECRET)
                .withPropertyValues("asobi.ops.secret=stale")
                .run((context) -> assertThat(
                                context.getBean(AsobiOps.class).players().page().total())
                        .isZero());
        connectedWith(HttpFixture.SECRET)
                .run((context) -> assertThat(
                                context.getBean(AsobiOps.class).players().page().total())
                        .isZero());
        connectedWith(null)
                .withPropertyValues(SECRET)
                .run((context) -> assertThat(
                                context.getBean(AsobiOps.class).players().page().total())
                        .isZero());
        connectedWith(null)
                .run((context) -> assertThat(
                                context.getBeanProvider(AsobiOps.class).getIfAvailable())
                        .isNull());
    }

    @Test
    void nothingIsMadeWhenAsobiIsOff() {
        this.runner
                .withUserConfiguration(OwnPackage.class)
                .withPropertyValues(SECRET, "asobi.enabled=false")
                .run((context) ->
                        assertThat(context).doesNotHaveBean(AsobiOps.class).doesNotHaveBean(ScannedQuests.class));
    }

    private ApplicationContextRunner connectedWith(@Nullable String secret) {
        String url = this.server.url();
        return this.runner.withBean(AsobiConnectionDetails.class, () -> new AsobiConnectionDetails() {
            @Override
            public String getUrl() {
                return url;
            }

            @Override
            public @Nullable String getOpsSecret() {
                return secret;
            }
        });
    }

    @Configuration(proxyBeanMethods = false)
    @AutoConfigurationPackage
    static class Application {}

    @Configuration(proxyBeanMethods = false)
    @AsobiExtensionScan
    static class OwnPackage {}

    @Configuration(proxyBeanMethods = false)
    @AsobiExtensionScan(basePackages = "dev.asobi.spring.extension.scanned")
    static class NamedPackage {}

    @Configuration(proxyBeanMethods = false)
    @AsobiExtensionScan(types = ScannedQuests.class)
    static class OnlyQuests {}

    record QuestUser(ScannedQuests quests) {}
}
