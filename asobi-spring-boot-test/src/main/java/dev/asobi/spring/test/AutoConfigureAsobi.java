package dev.asobi.spring.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/**
 * Adds Asobi's auto-configuration to a slice test such as {@code @WebMvcTest}, which would otherwise leave it out. The
 * test gets the clients, the operator plane and the extension interfaces. Add {@link EmbeddedAsobi} for a server.
 *
 * <p>A slice scans for only some components, so import the listeners and bots that the test needs.
 *
 * <p>Fleets that the properties name still connect. Give them {@code size=0} to keep them out.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ImportAutoConfiguration
public @interface AutoConfigureAsobi {}
