import { Settings } from '@leadline/runtime';
import { BadRequestException, type DynamicModule, type INestApplication, type LoggerService } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import type { NextFunction, Request, Response } from 'express';
import helmet from 'helmet';
import { serveDashboard } from './dashboard';

const BODY_LIMIT = '100kb';
/** The JSON parser leaves a pushed file alone, so that none is read before its key has been checked. */
const PUSH_PATH = /^\/v1\/feeds\/[^/]+\/push\/?(?:\?|$)/i;
const [SELF, NONE] = ["'self'", "'none'"];

const securityHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      fontSrc: SELF,
      connectSrc: SELF,
      imgSrc: [SELF, 'data:'],
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
    },
  },
  // The proxy that ends TLS decides this header for its domain.
  strictTransportSecurity: false,
  // These headers matter only to obsolete browsers and plug-ins, or repeat the policy above.
  xDnsPrefetchControl: false,
  xDownloadOptions: false,
  xFrameOptions: false,
  xPermittedCrossDomainPolicies: false,
  xXssProtection: false,
  originAgentCluster: false,
});

function screen(request: Request, response: Response, next: NextFunction): void {
  if (request.url.startsWith('/v1/')) response.setHeader('Cache-Control', 'no-store');
  // PostgreSQL cannot store or compare text with a null character.
  next(request.url.includes('%00') ? new BadRequestException('The address holds a null character') : undefined);
}

/** An HTTP application for a root module that imports `ApiModule`. */
export async function createHttpApp(root: DynamicModule, logger: LoggerService): Promise<INestApplication> {
  const app = await NestFactory.create<NestExpressApplication>(root, new ExpressAdapter(), {
    logger,
    abortOnError: false,
    forceCloseConnections: true,
    bodyParser: false,
  });
  app.disable('x-powered-by').disable('etag').use(securityHeaders, screen);
  const { corsOrigins } = app.get(Settings);
  if (corsOrigins.length > 0)
    app.enableCors({ origin: corsOrigins, exposedHeaders: ['Leadline-Position', 'Link', 'Retry-After'], maxAge: 600 });
  app.useBodyParser('json', {
    limit: BODY_LIMIT,
    type: (request) => !PUSH_PATH.test(request.url ?? '') && Boolean((request as Request).is('json')),
  });

  serveDashboard(app);

  const about = new DocumentBuilder()
    .setTitle('Leadline')
    .setDescription('Point-in-time trading signals for freight and macro markets')
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'key' })
    .build();
  let document: OpenAPIObject | undefined;
  SwaggerModule.setup('docs', app, () => (document ??= SwaggerModule.createDocument(app, about)), {
    ui: false,
    raw: ['json'],
    jsonDocumentUrl: 'openapi.json',
  });
  return app;
}
