apiVersion: v2
name: leadline
description: Point-in-time trading signals for freight and macro markets
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.30.0-0'
