apiVersion: v2
name: library
description: The templates that every Kranix controller's chart is made of
type: library
version: 0.1.0
