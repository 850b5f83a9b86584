package generator;

public @interface Generate {}
