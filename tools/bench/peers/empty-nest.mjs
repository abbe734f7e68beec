import 'reflect-metadata';
import { Controller, Get, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';

class Empty {
  answer() {
    return {};
  }
}
Get()(Empty.prototype, 'answer', Object.getOwnPropertyDescriptor(Empty.prototype, 'answer'));
Controller()(Empty);
class Root {}
Module({ controllers: [Empty] })(Root);

const app = await NestFactory.create(Root, { logger: false });
await app.listen(0, '127.0.0.1');
process.stdout.write(`${await app.getUrl()}\n`);
