/** Fleets of bots: their identities, their ramp-up and their split over machines. */
@NullMarked
package dev.asobi.spring.fleet;

import org.jspecify.annotations.NullMarked;
