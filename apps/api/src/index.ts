import { nestLogger, rootModule, type Service } from '@leadline/host';
import { Refusal } from '@leadline/domain';
import { ApiModule } from './api.module';
import { createHttpApp } from './http';
import { monitorRoutes } from './monitor-routes';

export const service = {
  name: 'api',
  monitorRoutes,
  async start(platform, { host, port }) {
    const root = rootModule(platform, [ApiModule]);
    const app = await createHttpApp(root, nestLogger(platform.logger));
    await app.listen(port, host).catch(async (error: unknown) => {
      await app.close();
      throw (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
        ? new Refusal(`Port ${port} is in use. Choose another with --port`)
        : error;
    });
    return { url: await app.getUrl(), close: () => app.close() };
  },
} satisfies Service;
