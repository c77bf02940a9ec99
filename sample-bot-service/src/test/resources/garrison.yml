# For dev.asobi.inspector.Garrison.
server: { address: 127.0.0.1, port: "${garrison.port:0}" }

management.endpoints.web.exposure.include: asobi, asobiui

asobi.fleets.guards:
  secret: only-for-tests
  join.world: meadow
  bots:
    - config: { x: 480, y: 300 }
    - config: { x: 300, y: 120 }
    - config: { x: 120, y: 300 }

spring:
  main.banner-mode: off
  # Spring Security is on the class path for the sample's sake.
  autoconfigure.exclude:
    - org.springframework.boot.security.autoconfigure.ReactiveUserDetailsServiceAutoConfiguration
    - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
    - org.springframework.boot.security.autoconfigure.actuate.web.reactive.ReactiveManagementWebSecurityAutoConfiguration
    - org.springframework.boot.security.autoconfigure.actuate.web.servlet.ManagementWebSecurityAutoConfiguration
    - org.springframework.boot.security.autoconfigure.web.reactive.ReactiveWebSecurityAutoConfiguration
    - org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterAutoConfiguration
    - org.springframework.boot.security.autoconfigure.web.servlet.ServletWebSecurityAutoConfiguration
