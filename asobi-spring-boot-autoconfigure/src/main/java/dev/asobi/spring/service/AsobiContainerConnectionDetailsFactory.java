package dev.asobi.spring.service;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.testcontainers.service.connection.ContainerConnectionDetailsFactory;
import org.springframework.boot.testcontainers.service.connection.ContainerConnectionSource;
import org.springframework.util.ClassUtils;
import org.testcontainers.containers.Container;

/** Connects to a {@code @ServiceConnection} that runs an Asobi image, or is an {@code AsobiContainer} with any image. */
class AsobiContainerConnectionDetailsFactory
        extends ContainerConnectionDetailsFactory<Container<?>, AsobiConnectionDetails> {

    /** Named as text, since this module does not depend on the test module. */
    private static final String ASOBI_CONTAINER = "dev.asobi.spring.test.AsobiContainer";

    AsobiContainerConnectionDetailsFactory() {
        super(AsobiImage.CONNECTION_NAMES);
    }

    @Override
    protected boolean sourceAccepts(
            ContainerConnectionSource<Container<?>> source, Class<?> containerType, Class<?> detailsType) {
        return super.sourceAccepts(source, containerType, detailsType)
                || (ClassUtils.isPresent(ASOBI_CONTAINER, null)
                        && source.accepts(
                                ANY_CONNECTION_NAME, ClassUtils.resolveClassName(ASOBI_CONTAINER, null), detailsType));
    }

    @Override
    protected AsobiConnectionDetails getContainerConnectionDetails(ContainerConnectionSource<Container<?>> source) {
        return new Details(source);
    }

    private static final class Details extends ContainerConnectionDetails<Container<?>>
            implements AsobiConnectionDetails {

        private Details(ContainerConnectionSource<Container<?>> source) {
            super(source);
        }

        @Override
        public String getUrl() {
            Container<?> container = getContainer();
            return AsobiImage.url(container.getHost(), container.getMappedPort(AsobiImage.port(container.getEnvMap())));
        }

        @Override
        public @Nullable String getOpsSecret() {
            Container<?> container = getContainer();
            return AsobiImage.opsSecret(
                    container.getEnvMap(), (file) -> container.copyFileFromContainer(file, InputStream::readAllBytes));
        }
    }
}
