package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

class EmbeddedAsobiPropertiesTests {

    @ParameterizedTest
    @ValueSource(classes = {NoAddressLimits.class, NoLimits.class})
    void theClientKeepsToNoLimitThatTheServerLacks(Class<?> test) {
        assertThat(List.of("connects", "logins", "registrations", "requests"))
                .map(limit -> property(test, "asobi.limits." + limit))
                .containsOnly("0");
    }

    @Test
    void theClientKeepsToTheStockLimits() {
        assertThat(property(StockLimits.class, "asobi.limits.logins")).isNull();
        assertThat(property(NoAddressLimits.class, "asobi.limits.frames")).isNull();
    }

    @ParameterizedTest
    @ValueSource(classes = {OwnWithBoot.class, OwnWithoutBoot.class})
    void aTestsOwnPropertiesWin(Class<?> test) {
        assertThat(property(test, "asobi.limits.logins")).isEqualTo("1");
        assertThat(property(test, "asobi.limits.connects")).isEqualTo("2");
        assertThat(property(test, "asobi.ops.secret")).isEqualTo("dynamic");
        assertThat(property(test, "asobi.limits.requests")).isEqualTo("0");
    }

    @Test
    void anEmptyOpsSecretMeansNone() {
        assertThat(property(NoOperator.class, "asobi.ops.secret")).isEmpty();
        assertThat(context(NoOperator.class).getBean(EmbeddedAsobiServer.class).opsSecret())
                .isEmpty();
    }

    @Test
    void theApplicationsPropertiesLose() {
        ApplicationContext context = context(Configured.class);
        assertThat(context.getEnvironment().getProperty("asobi.limits.connects"))
                .isEqualTo("0");
        assertThat(context.getEnvironment().getProperty("asobi.wire")).isEqualTo("binary");
        assertThat(context.getEnvironment().getProperty("asobi.url"))
                .isEqualTo(context.getBean(EmbeddedAsobiServer.class).url());
    }

    private static String property(Class<?> test, String name) {
        return context(test).getEnvironment().getProperty(name);
    }

    private static ApplicationContext context(Class<?> test) {
        return new TestContextManager(test).getTestContext().getApplicationContext();
    }

    @Configuration
    static class Application {}

    @SpringJUnitConfig(Application.class)
    @EmbeddedAsobi
    static class StockLimits {}

    @SpringJUnitConfig(Application.class)
    @EmbeddedAsobi(addressLimits = false)
    static class NoAddressLimits {}

    @SpringJUnitConfig(Application.class)
    @EmbeddedAsobi(limits = false)
    static class NoLimits {}

    @SpringJUnitConfig(Application.class)
    @EmbeddedAsobi(opsSecret = "")
    static class NoOperator {}

    @EmbeddedAsobi(addressLimits = false, opsSecret = "sesame")
    @TestPropertySource("/own.properties")
    abstract static class Own {

        @DynamicPropertySource
        static void secret(DynamicPropertyRegistry properties) {
            properties.add("asobi.ops.secret", () -> "dynamic");
        }
    }

    @SpringBootTest(classes = Application.class, properties = "asobi.limits.logins=1")
    static class OwnWithBoot extends Own {}

    @SpringJUnitConfig(Application.class)
    @TestPropertySource(properties = "asobi.limits.logins=1")
    static class OwnWithoutBoot extends Own {}

    @SpringBootTest(classes = Application.class, properties = "spring.config.name=own")
    @EmbeddedAsobi(addressLimits = false)
    static class Configured {}
}
