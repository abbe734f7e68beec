import { decisionSchema, signalSchema } from '@leadline/domain';
import type { Operation, Route } from '@leadline/operations';
import { applyDecorators, Body, HttpStatus, Query } from '@nestjs/common';
import { ApiBearerAuth, ApiBody, ApiConsumes, ApiOperation, ApiParam, ApiProduces, ApiResponse } from '@nestjs/swagger';
import { z } from 'zod';
import { formatSchema } from './csv';

const BYTES = { type: 'string', format: 'binary' };

const errorSchema = z
  .object({ statusCode: z.int(), message: z.union([z.string(), z.array(z.string())]) })
  .meta({ id: 'Error' });

// Many replies hold these, and a schema with a name is written out only once.
z.globalRegistry.add(signalSchema, { id: 'Signal' }).add(decisionSchema, { id: 'Decision' });

/** Only a POST has a JSON body, and not one whose body is a file. */
export function takesJsonBody(route: Route, { upload }: Operation): boolean {
  return route.startsWith('POST ') && !upload;
}

export function successStatus({ creates }: Operation): HttpStatus {
  return creates ? HttpStatus.CREATED : HttpStatus.OK;
}

/** `GET /v1/runs/{id}` gives `getRunsById`. Generated clients name their methods by this. */
function operationId(route: Route): string {
  const words = route.toLowerCase().replace('/v1', '').replaceAll('{', 'by-');
  return words.replace(/\W+(\w?)/g, (_, initial: string) => initial.toUpperCase());
}

export function describeOperation(route: Route, operation: Operation): MethodDecorator {
  const { summary, reply, pending, upload, download } = operation;
  const success = { status: successStatus(operation), description: summary };
  const decorators = [
    ApiBearerAuth(),
    ApiOperation({ summary, operationId: operationId(route), tags: [route.split('/')[2]] }),
    ...[...route.matchAll(/{(\w+)}/g)].map(([, name]) => ApiParam({ name, type: String })),
    ApiResponse(download ? { ...success, schema: BYTES } : { ...success, standardSchema: reply }),
    ApiResponse({ status: '4XX', description: 'A refusal, with its cause', standardSchema: errorSchema }),
  ];
  if (pending)
    decorators.push(
      ApiResponse({ status: HttpStatus.ACCEPTED, description: 'The work is still going', standardSchema: pending }),
    );
  if (upload)
    decorators.push(ApiConsumes(upload.contentType), ApiBody({ description: upload.description, schema: BYTES }));
  if (download) decorators.push(ApiProduces(download));
  return applyDecorators(...decorators);
}

/** This only documents the query or the body. `perform` is what checks it. */
export function describeRequest(route: Route, operation: Operation): ParameterDecorator {
  const { request } = operation;
  if (takesJsonBody(route, operation)) {
    if (!request) return () => undefined;
    return Body({ schema: request.safeParse({}).success ? request.optional() : request });
  }
  const fields = request instanceof z.ZodObject ? request.shape : {};
  return Query({ schema: z.strictObject({ ...fields, ...(operation.csv && formatSchema.shape) }) });
}
