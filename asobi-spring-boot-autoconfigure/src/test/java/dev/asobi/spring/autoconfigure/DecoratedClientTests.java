package dev.asobi.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verifyNoInteractions;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.listener.AsobiListener;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

class DecoratedClientTests {

    @RegisterExtension
    final Clients clients = new Clients();

    @ParameterizedTest
    @ValueSource(classes = {Advised.class, OwnDecorator.class})
    void aDecoratedClientConnectsHearsAndIsInHealth(Class<?> decoration) {
        AsobiClient client = this.clients.client(List.of(decoration, Ears.class));
        ConfigurableApplicationContext context = this.clients.contextOf(client);
        await().atMost(Duration.ofSeconds(10))
                .until(() -> context.getBean(Ears.class).changes.get() > 0);
        Clients.awaitReady(client);
        HealthIndicator health = context.getBean(HealthIndicator.class);
        assertThat(health.health().getStatus()).isEqualTo(Status.UP);
        assertThat(health.health().getDetails()).containsKey("client");
        context.stop();
        assertThat(client.state()).isEqualTo(AsobiState.CLOSED);
        assertThat(health.health().getStatus()).isEqualTo(Status.DOWN);
    }

    @Test
    void decoratedFleetsStart() {
        AsobiFleets fleets = this.clients
                .start(List.of(Advised.class), "asobi.fleets.wolves.size=1", "asobi.fleets.wolves.secret=s3cret")
                .getBean(AsobiFleets.class);
        fleets.get("wolves").awaitReady(Duration.ofSeconds(10));
        assertThat(fleets.get("wolves").readyCount()).isOne();
    }

    @Test
    void aDecoratorThatHidesTheClientFailsAtStartUp() {
        assertThatThrownBy(() -> this.clients.client(List.of(Opaque.class, Ears.class)))
                .hasMessageContaining("hides the service's own client");
    }

    @Test
    void aMockIsNeverCalled() {
        verifyNoInteractions(this.clients.client(List.of(Mocked.class, Ears.class)));
    }

    static class Ears {

        final AtomicInteger changes = new AtomicInteger();

        @AsobiListener("client.state")
        void changed() {
            this.changes.incrementAndGet();
        }
    }

    static class Advised implements BeanPostProcessor {

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return (bean instanceof AsobiClient || bean instanceof AsobiFleets)
                    ? new ProxyFactory(bean).getProxy()
                    : bean;
        }
    }

    static class Opaque implements BeanPostProcessor {

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            if (!(bean instanceof AsobiClient)) {
                return bean;
            }
            ProxyFactory proxy = new ProxyFactory(bean);
            proxy.addAdvice((MethodInterceptor)
                    (call) -> List.of("lane", "name").contains(call.getMethod().getName()) ? null : call.proceed());
            return proxy.getProxy();
        }
    }

    static class OwnDecorator {

        @Bean
        AsobiClient audited(AsobiClientFactory factory) {
            AsobiClient inner = factory.create(
                    AsobiCredentials.password("audited", Clients.PASSWORD).orRegister());
            return (AsobiClient) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {AsobiClient.class},
                    (proxy, method, arguments) -> method.getName().equals("equals")
                            ? proxy == arguments[0]
                            : method.invoke(inner, arguments));
        }
    }

    static class Mocked {

        @Bean
        AsobiClient mocked(AsobiClientFactory factory) {
            factory.createHttpOnly(AsobiCredentials.token("another"));
            return mock(AsobiClient.class);
        }
    }
}
