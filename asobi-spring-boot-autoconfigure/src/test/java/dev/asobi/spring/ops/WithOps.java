package dev.asobi.spring.ops;

import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/** Adds the operator plane to a test's application. */
@ImportAutoConfiguration(AsobiOpsAutoConfiguration.class)
public final class WithOps {}
