package dev.asobi.spring.slice;

import org.springframework.stereotype.Component;

@Component
class Bystander {}
