package dev.asobi.spring.support.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClientEventsTests {

    private final List<String> heard = new ArrayList<>();

    @Test
    void everyEventReachesBothListenersInOrder() throws Exception {
        ClientEvents both = new CompositeClientEvents(listener("first"), listener("second"));
        for (Method event : ClientEvents.class.getMethods()) {
            if (event.getReturnType() == void.class) {
                Object[] defaults = Arrays.stream(event.getParameterTypes())
                        .map((type) -> Array.get(Array.newInstance(type, 1), 0))
                        .toArray();
                this.heard.clear();
                event.invoke(both, defaults);
                assertThat(this.heard).containsExactly("first " + event.getName(), "second " + event.getName());
            }
        }
    }

    @Test
    void aListenerThatIsOffAddsNoStep() {
        assertThat(ClientMeters.OFF.and(ClientEvents.NONE)).isSameAs(ClientMeters.OFF);
    }

    private ClientEvents listener(String name) {
        InvocationHandler handler = (proxy, method, arguments) -> this.heard.add(name + " " + method.getName());
        return (ClientEvents)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {ClientEvents.class}, handler);
    }
}
