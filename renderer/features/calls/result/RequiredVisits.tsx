import { ExternalLink } from 'lucide-react';
import { isWebUrl } from '#shared/api/host';
import { asArray, asString, dig, tryParse } from '#shared/json/value';
import { ERROR_CODE } from '#shared/wire/revisions';
import { host } from '../../../state/host';
import { Destination } from '../../../ui/Destination';
import { Button, Notice } from '../../../ui';
import styles from './result.module.css';

const SHOWN_VISITS = 20;

function Visit({ elicitation }: { elicitation: unknown }) {
  const url = asString(dig(elicitation, 'url')) ?? '';
  return (
    <div className={styles.card}>
      <div className={styles.prose}>
        <p>{asString(dig(elicitation, 'message'))}</p>
        <Destination address={url} />
        {isWebUrl(url) && (
          <div>
            <Button icon={ExternalLink} onClick={() => host.openUrl(url)}>
              Open {new URL(url).host}
            </Button>
          </div>
        )}
      </div>
    </div>
  );
}

/** The error by which a 2025-11-25 server sends the person to web pages before it will answer. */
export function RequiredVisits({ message, data }: { message: string; data: string }) {
  const elicitations = asArray(dig(tryParse(data), 'elicitations')).slice(0, SHOWN_VISITS);
  const hint =
    elicitations.length > 0
      ? 'Check each address, finish what it asks, and then send the request again.'
      : 'The server is at fault: the error names no page in data.elicitations.';
  return (
    <>
      <Notice
        tone="warning"
        icon={ExternalLink}
        title={`The server needs you to visit a page first (${ERROR_CODE.urlElicitationRequired})`}
        failure={{ message, hint }}
      />
      {elicitations.map((elicitation, index) => (
        <Visit key={index} elicitation={elicitation} />
      ))}
    </>
  );
}
