/** Load runs: a fleet is taken through stages, measured, and held to thresholds. */
@NullMarked
package dev.asobi.spring.load;

import org.jspecify.annotations.NullMarked;
