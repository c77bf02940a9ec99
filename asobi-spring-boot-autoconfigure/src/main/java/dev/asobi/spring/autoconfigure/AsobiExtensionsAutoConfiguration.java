package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.autoconfigure.internal.extension.ExtensionRegistrar;
import dev.asobi.spring.autoconfigure.internal.server.ServerFactory;
import dev.asobi.spring.extension.AsobiExtension;
import dev.asobi.spring.ops.AsobiOpsExtension;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Import;

/**
 * {@link EnableAutoConfiguration Auto-configuration} that makes a bean of each {@link AsobiExtension} and
 * {@link AsobiOpsExtension} interface in the application's packages, and in those of {@link AsobiExtensionScan}.
 */
@AutoConfiguration(after = {AsobiAutoConfiguration.class, AsobiOpsAutoConfiguration.class})
@ConditionalOnBean(ServerFactory.class)
@Import(ExtensionRegistrar.class)
public final class AsobiExtensionsAutoConfiguration {

    AsobiExtensionsAutoConfiguration() {}
}
