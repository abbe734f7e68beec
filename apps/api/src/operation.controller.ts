import type { KeyView } from '@leadline/domain';
import { OPERATIONS, type Operation, type Route } from '@leadline/operations';
import { Controller, Req, RequestMapping, RequestMethod, Res, type Type } from '@nestjs/common';
import type { Request, Response } from 'express';
import { Allow, Caller } from './key.guard';
import { describeOperation, describeRequest } from './openapi';
import { OperationsService } from './operations.service';

function controllerFor(route: Route, operation: Operation): Type {
  const [method, template] = route.split(' ') as [keyof typeof RequestMethod, string];

  @Controller()
  class OperationController {
    constructor(private readonly operations: OperationsService) {}

    @RequestMapping({ method: RequestMethod[method], path: template.replace(/{(\w+)}/g, ':$1') })
    @Allow(operation.access)
    @describeOperation(route, operation)
    answer(
      @Caller() key: KeyView,
      @Req() request: Request,
      @Res() response: Response,
      // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Nest reads a request's schema for OpenAPI from a parameter.
      @describeRequest(route, operation) _?: unknown,
    ): Promise<void> {
      return this.operations.answer(route, key, request, response);
    }
  }
  return OperationController;
}

/** One controller for each entry of `OPERATIONS`, so that a new operation needs no code here. */
export const OPERATION_CONTROLLERS = Object.entries<Operation>(OPERATIONS).map(([route, operation]) =>
  controllerFor(route as Route, operation),
);
