/** Friends, groups and notifications. */
@NullMarked
package dev.asobi.spring.http.social;

import org.jspecify.annotations.NullMarked;
