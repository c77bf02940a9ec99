package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.autoconfigure.AsobiServers;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.List;
import org.springframework.util.Assert;

/** The one implementation of {@link AsobiServers}. */
public record DefaultAsobiServers(ServerBeans beans) implements AsobiServers {

    @Override
    public AsobiServer get(String name) {
        // In an annotation an empty name is the default, but here it is more likely a value that went missing.
        Assert.hasText(name, "The server's name must not be empty");
        return this.beans.of(name).require(AsobiServer.class);
    }

    @Override
    public List<String> names() {
        return this.beans.each().stream().map(ServerBeans::server).toList();
    }
}
