/** A link cannot carry the token, so the file is fetched and then handed to the browser. */
export async function download(request: Promise<{ data?: Blob; response: Response }>): Promise<void> {
  const { data, response } = await request;
  const link = document.createElement('a');
  link.href = URL.createObjectURL(data!);
  link.download =
    /filename="(.+?)"/.exec(response.headers.get('content-disposition') ?? '')?.[1] ?? 'openrun.csv';
  link.click();
  URL.revokeObjectURL(link.href);
}
