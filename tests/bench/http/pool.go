// The twin of pool.sigil: 50,000 GETs by 100 workers that keep their connections. Prints the bytes received.
package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"
)

const requests, width = 50000, 100

func main() {
	client := &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: width}}
	sizes := make([]int, requests)
	jobs := make(chan int, width)
	var workers sync.WaitGroup
	for range width {
		workers.Go(func() {
			for job := range jobs {
				sizes[job] = fetch(client, os.Args[1]+"/item/"+strconv.Itoa(job+1))
			}
		})
	}
	for job := range requests {
		jobs <- job
	}
	close(jobs)
	workers.Wait()
	total := 0
	for _, size := range sizes {
		total += size
	}
	fmt.Println(total)
}

func fetch(client *http.Client, url string) int {
	response, err := client.Get(url)
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		log.Fatal(err)
	}
	return len(body)
}
