package dev.asobi.spring.faults;

import dev.asobi.spring.support.TestProxy;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;

/** What the JVM holds, the embedded server's and the proxy's share included. The threads are the client's alone. */
record Footprint(long heapKb, long directKb, long threads, long webSockets) {

    static Footprint measure(TestProxy proxy) {
        System.gc();
        return new Footprint(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024,
                ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                                .filter((pool) -> pool.getName().equals("direct"))
                                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                                .sum()
                        / 1024,
                Thread.getAllStackTraces().keySet().stream()
                        .filter((thread) -> thread.getName().startsWith("asobi-"))
                        .count(),
                proxy.links().stream().filter(TestProxy.Link::isWebSocket).count());
    }
}
