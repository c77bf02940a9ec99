/** Service connections that point the application at an Asobi server run by Testcontainers or Docker Compose. */
@NullMarked
package dev.asobi.spring.service;

import org.jspecify.annotations.NullMarked;
