import { applyDecorators } from '@nestjs/common';
import { ApiBearerAuth, ApiOperation, ApiResponse } from '@nestjs/swagger';
import { z } from 'zod';

const errorSchema = z
  .object({ statusCode: z.int(), message: z.union([z.string(), z.array(z.string())]) })
  .meta({ id: 'Error' });

/** Puts a route that needs a key into the OpenAPI document. */
export function Replies(summary: string, schema: z.ZodType, status = 200): MethodDecorator {
  return applyDecorators(
    ApiBearerAuth(),
    ApiOperation({ summary }),
    ApiResponse({ status, description: summary, standardSchema: schema }),
    ApiResponse({ status: '4XX', description: 'A refusal, with its cause', standardSchema: errorSchema }),
  );
}
